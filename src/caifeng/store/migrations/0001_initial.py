import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                ("is_waiting", models.BooleanField(default=False)),
                ("language", models.CharField(default="", max_length=2)),
                ("zone", models.CharField(default="Asia/Shanghai", max_length=64)),
                ("watched_words", models.JSONField(default=list)),
                ("last_seen", models.DateTimeField(null=True)),
                ("last_visit", models.DateTimeField(null=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("kind", models.CharField(max_length=16)),
                ("position", models.IntegerField()),
                ("digest", models.CharField(max_length=32)),
                ("is_pending", models.BooleanField(db_index=True, default=True)),
                ("day", models.DateField(null=True)),
                ("time", models.TimeField(null=True)),
                ("first_day", models.DateField(null=True)),
                ("first_time", models.TimeField(null=True)),
                ("last_day", models.DateField(null=True)),
                ("collected", models.DateTimeField(db_index=True)),
                ("updated", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("deleted", models.DateTimeField(null=True)),
                ("url", models.TextField()),
                ("title", models.TextField(null=True)),
                ("column", models.CharField(max_length=200)),
                ("flags", models.JSONField()),
                ("linked", models.JSONField(null=True)),
                ("corrections", models.JSONField(null=True)),
                ("body", models.TextField()),
                ("fields", models.JSONField()),
                ("evidence", models.JSONField()),
                ("extracted", models.JSONField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "same_as",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="copies",
                        to="store.record",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32, unique=True)),
                ("url", models.TextField()),
                ("name", models.TextField(default="")),
                ("group", models.TextField(default="")),
                ("priority", models.IntegerField(default=0)),
                ("details", models.JSONField(default=list)),
                ("zone", models.CharField(default="Asia/Shanghai", max_length=64)),
                ("json_list", models.JSONField(default=dict)),
                ("login", models.JSONField(default=dict)),
                ("focus", models.JSONField(default=dict)),
                ("options", models.JSONField(default=dict)),
                ("own_address", models.TextField(default="")),
                ("is_paused", models.BooleanField(default=False)),
                ("is_retired", models.BooleanField(default=False)),
                ("learned", models.JSONField(default=dict)),
                ("is_demo", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FailedLogin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Fitted",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=16, unique=True)),
                ("stamp", models.CharField(max_length=100)),
                ("data", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("worker", models.CharField(max_length=255, unique=True)),
                ("queues", models.JSONField()),
                ("version", models.CharField(max_length=32)),
                ("started", models.DateTimeField(auto_now_add=True)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Host",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("site", models.CharField(max_length=255, unique=True)),
                ("paused_until", models.DateTimeField()),
                ("strikes", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Preference",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=64, unique=True)),
                ("value", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Rejection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("site", models.CharField(max_length=255, unique=True)),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.BigIntegerField()),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="RobotPace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32, unique=True)),
                ("sent", models.JSONField(default=list)),
                ("paused_until", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="RobotsFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("origin", models.CharField(max_length=255, unique=True)),
                ("text", models.TextField()),
                ("fetched", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Role",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=16, null=True, unique=True)),
                ("name", models.CharField(default="", max_length=100)),
                ("permissions", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="SeenRecord",
            fields=[
                ("number", models.BigIntegerField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Story",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("site", models.CharField(max_length=255, unique=True)),
                ("holder", models.CharField(default="", max_length=300)),
                ("free_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="FeedSalt",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("value", models.CharField(max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("trigger", models.CharField(max_length=16)),
                ("query", models.TextField(default="")),
                ("troubles", models.JSONField(default=list)),
                ("quiet_days", models.IntegerField(default=30)),
                ("rise_factor", models.FloatField(default=3)),
                ("rise_least", models.IntegerField(default=5)),
                ("recipients", models.JSONField(default=dict)),
                ("digest_hour", models.IntegerField(null=True)),
                ("is_paused", models.BooleanField(default=False)),
                ("after_record", models.BigIntegerField(default=0)),
                ("looked", models.CharField(default="", max_length=100)),
                ("last_told", models.DateTimeField(null=True)),
                ("fault", models.JSONField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Footprint",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="footprint",
                        serialize=False,
                        to="store.record",
                    ),
                ),
                ("as_of", models.DateTimeField()),
                ("region", models.CharField(default="", max_length=200)),
                ("year", models.IntegerField(null=True)),
                ("scale", models.BigIntegerField(null=True)),
                ("west", models.FloatField(null=True)),
                ("south", models.FloatField(null=True)),
                ("east", models.FloatField(null=True)),
                ("north", models.FloatField(null=True)),
                ("is_box", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Application",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="store.source",
                    ),
                ),
                ("asked", models.IntegerField(default=0)),
                ("done", models.IntegerField(default=0)),
                ("holder", models.CharField(default="", max_length=300)),
                ("ended", models.DateTimeField(default=django.utils.timezone.now)),
                ("misfits", models.IntegerField(default=0)),
                ("fault", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="store.source",
                    ),
                ),
                ("outcome", models.CharField(default="", max_length=32)),
                ("notes", models.JSONField(default=list)),
                ("new", models.IntegerField(default=0)),
                ("done", models.IntegerField(default=0)),
                ("ended", models.DateTimeField(null=True)),
                ("last_read", models.DateTimeField(null=True)),
                ("last_new", models.DateTimeField(null=True)),
                ("failures", models.IntegerField(default=0)),
                ("failing_since", models.DateTimeField(null=True)),
                ("is_silent", models.BooleanField(default=False)),
                ("field_notes", models.JSONField(default=list)),
            ],
        ),
        migrations.AddField(
            model_name="record",
            name="source",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="store.source"),
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("username", models.CharField(max_length=150)),
                ("code", models.CharField(max_length=100)),
                ("values", models.JSONField()),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Band",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(db_index=True)),
                (
                    "record",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.record"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("kind", models.CharField(max_length=16)),
                ("address", models.TextField()),
                ("secret", models.TextField(default="")),
                ("keyword", models.CharField(default="", max_length=50)),
                ("is_shared", models.BooleanField(default=False)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Errand",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("outcome", models.JSONField(null=True)),
                ("has_failed", models.BooleanField(default=False)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("replaces", models.CharField(max_length=200, null=True)),
                ("name", models.CharField(max_length=200)),
                ("page", models.CharField(max_length=32)),
                ("plan", models.JSONField(default=dict)),
                ("file", models.TextField(default="")),
                ("revision", models.IntegerField(default=0)),
                ("answered", models.IntegerField(default=0)),
                ("text", models.TextField(default="")),
                ("trial", models.JSONField(default=dict)),
                ("offer", models.JSONField(null=True)),
                ("updated", models.DateTimeField(auto_now=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="lessons", to="store.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32, unique=True)),
                ("created", models.DateTimeField(db_index=True)),
                ("language", models.CharField(max_length=2)),
                ("title", models.TextField()),
                ("text", models.TextField()),
                ("items", models.JSONField(default=list)),
                ("link", models.TextField()),
                ("file_name", models.TextField(default="")),
                ("file", models.BinaryField(null=True)),
                (
                    "alert",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="notices",
                        to="store.alert",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_mail", models.BooleanField()),
                ("target", models.CharField(max_length=254)),
                ("next_try", models.DateTimeField(db_index=True, null=True)),
                ("lease", models.IntegerField(default=0)),
                ("is_taken", models.BooleanField(default=False)),
                ("failures", models.IntegerField(default=0)),
                ("parts_sent", models.IntegerField(default=0)),
                ("sent", models.DateTimeField(null=True)),
                ("error", models.JSONField(null=True)),
                (
                    "channel",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="deliveries",
                        to="store.channel",
                    ),
                ),
                (
                    "notice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deliveries", to="store.notice"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Preview",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("login", models.JSONField(default=dict)),
                ("problems", models.JSONField(default=list)),
                ("is_saved", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Probe",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.IntegerField()),
                ("key", models.CharField(max_length=32)),
                ("site", models.CharField(max_length=255)),
                ("url", models.TextField()),
                ("name", models.TextField(default="")),
                ("group", models.TextField(default="")),
                ("priority", models.IntegerField(default=0)),
                ("details", models.JSONField(default=list)),
                ("settings", models.JSONField(default=dict)),
                ("is_due", models.BooleanField(db_index=True, default=False)),
                ("holder", models.CharField(default="", max_length=300)),
                ("taken", models.DateTimeField(null=True)),
                ("tries", models.IntegerField(default=0)),
                ("result", models.JSONField(null=True)),
                (
                    "preview",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="probes", to="store.preview"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="role",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="users", to="store.role"
            ),
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("site", models.CharField(db_index=True, max_length=255)),
                ("options", models.JSONField(default=dict)),
                ("started", models.DateTimeField(auto_now_add=True)),
                ("finished", models.DateTimeField(null=True)),
                ("lease", models.IntegerField(default=0)),
                ("lease_until", models.DateTimeField(null=True)),
                ("holder", models.CharField(default="", max_length=300)),
                ("touched", models.DateTimeField(null=True)),
                ("command", models.CharField(default="", max_length=300)),
                ("is_scheduled", models.BooleanField(default=False)),
                ("is_stopping", models.BooleanField(default=False)),
                ("resume_at", models.DateTimeField(db_index=True, null=True)),
                ("crashes", models.IntegerField(default=0)),
                ("crashed_at", models.IntegerField(default=0)),
                ("done", models.IntegerField(default=0)),
                ("waiting", models.IntegerField(default=0)),
                ("report", models.JSONField(null=True)),
                (
                    "active_for",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.source"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="store.source"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="record",
            name="changed_run",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="store.run"
            ),
        ),
        migrations.AddField(
            model_name="record",
            name="first_run",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="store.run"
            ),
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("url", models.TextField()),
                ("state", models.CharField(max_length=16)),
                ("kind", models.CharField(max_length=16)),
                ("fetched", models.DateTimeField(null=True)),
                ("trail", models.JSONField()),
                ("is_expired", models.BooleanField(default=False)),
                (
                    "source",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="store.source"),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, to="store.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedView",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("query", models.TextField()),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="views", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("group", models.TextField(default="")),
                ("timetable", models.JSONField()),
                ("next_run_at", models.DateTimeField(db_index=True, null=True)),
                ("last_run_at", models.DateTimeField(null=True)),
                ("recheck_every", models.IntegerField()),
                ("recheck_days", models.IntegerField()),
                ("recheck_pages", models.IntegerField()),
                ("rechecked", models.DateTimeField(default=django.utils.timezone.now)),
                ("owed", models.ManyToManyField(related_name="+", to="store.source")),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="schedules",
                        to="store.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SearchText",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField()),
                ("text", models.TextField()),
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="search_text", to="store.record"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Series",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("unit", models.CharField(default="", max_length=100)),
                ("language", models.CharField(default="zh", max_length=2)),
                ("superiors", models.TextField(default="")),
                ("peers", models.TextField(default="")),
                ("subordinates", models.TextField(default="")),
                ("copies", models.PositiveIntegerField(null=True)),
                ("has_official_fonts", models.BooleanField(default=False)),
                ("recipients", models.JSONField(default=dict)),
                ("earlier_year", models.PositiveIntegerField(default=0)),
                ("earlier_number", models.PositiveIntegerField(default=0)),
                ("earlier_total", models.PositiveIntegerField(default=0)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("query", models.TextField(default="")),
                ("kind", models.CharField(default="digest", max_length=16)),
                ("is_full_text", models.BooleanField(default=False)),
                ("grouping", models.CharField(default="source", max_length=16)),
                ("span", models.CharField(max_length=16)),
                ("timetable", models.JSONField()),
                ("next_run_at", models.DateTimeField(db_index=True, null=True)),
                ("is_paused", models.BooleanField(default=False)),
                ("issues_at_once", models.BooleanField(default=False)),
                ("recipients", models.JSONField(default=dict)),
                ("last_run_at", models.DateTimeField(null=True)),
                ("last_note", models.JSONField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="plans", to="store.series"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Briefing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("query", models.TextField(default="")),
                ("kind", models.CharField(default="digest", max_length=16)),
                ("is_full_text", models.BooleanField(default=False)),
                ("grouping", models.CharField(default="source", max_length=16)),
                ("since", models.DateField(null=True)),
                ("until", models.DateField(null=True)),
                ("gathered", models.DateTimeField(null=True)),
                ("note", models.TextField(default="")),
                ("revision", models.IntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("due", models.DateTimeField(null=True)),
                ("issued", models.DateTimeField(db_index=True, null=True)),
                ("issuer", models.CharField(default="", max_length=150)),
                ("title", models.TextField(default="")),
                ("year", models.PositiveIntegerField(null=True)),
                ("number", models.PositiveIntegerField(null=True)),
                ("total", models.PositiveIntegerField(null=True)),
                ("unread", models.JSONField(default=list)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "plan",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="briefings",
                        to="store.plan",
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="briefings", to="store.series"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SpotCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("scope", models.JSONField()),
                ("kind", models.CharField(max_length=16)),
                ("fields", models.JSONField()),
                ("population", models.IntegerField()),
                ("is_as_extracted", models.BooleanField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sampled",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.IntegerField()),
                ("source", models.TextField()),
                ("url", models.TextField()),
                ("values", models.JSONField()),
                ("verdicts", models.JSONField(default=dict)),
                ("is_judged", models.BooleanField(default=False)),
                ("judge", models.CharField(default="", max_length=150)),
                ("content", models.JSONField()),
                ("linked", models.JSONField(null=True)),
                ("page", models.BinaryField(null=True)),
                (
                    "record",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="store.record"
                    ),
                ),
                (
                    "spot_check",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sample",
                        to="store.spotcheck",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                ("key", models.CharField(db_index=True, max_length=32)),
                ("holder", models.CharField(default="", max_length=300)),
                ("started", models.DateTimeField(auto_now_add=True)),
                ("finished", models.DateTimeField(null=True)),
                ("problem", models.JSONField(null=True)),
                ("question", models.JSONField()),
                ("answer", models.JSONField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("ending", models.CharField(max_length=4)),
                ("may_change", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_used", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ToneCorrection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("tone", models.CharField(max_length=8)),
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.record"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                ("keywords", models.JSONField(default=list)),
                ("must", models.JSONField(default=list)),
                ("must_not", models.JSONField(default=list)),
                ("is_scoped", models.BooleanField(default=False)),
                ("threshold", models.FloatField(default=0.5)),
                ("revision", models.IntegerField(default=0)),
                ("model", models.JSONField(null=True)),
                ("fitted_to", models.CharField(default="", max_length=120)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="children",
                        to="store.topic",
                    ),
                ),
                ("sources", models.ManyToManyField(related_name="topics", to="store.source")),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("score", models.FloatField()),
                (
                    "record",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.record"),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="matches",
                        to="store.topic",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_relevant", models.BooleanField()),
                (
                    "record",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.record"),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="marks",
                        to="store.topic",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("cause", models.CharField(max_length=16)),
                ("username", models.CharField(default="", max_length=150)),
                ("changes", models.JSONField()),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="store.record"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="store.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WordTemplate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("content", models.BinaryField()),
                ("uploaded", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="series",
            name="template",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="series", to="store.wordtemplate"
            ),
        ),
        migrations.CreateModel(
            name="WrapperVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("number", models.IntegerField()),
                ("text", models.TextField()),
                ("is_active", models.BooleanField()),
                ("is_repair", models.BooleanField()),
                ("changes", models.JSONField(default=list)),
                ("author", models.CharField(default="", max_length=150)),
                ("restores", models.IntegerField(null=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="wrappers", to="store.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Analysis",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="analysis",
                        serialize=False,
                        to="store.record",
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("tone", models.CharField(default="", max_length=8)),
                ("keywords", models.JSONField(default=list)),
                (
                    "story",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="store.story"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AlertCandidate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("judged", models.CharField(default="", max_length=32)),
                (
                    "alert",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidates",
                        to="store.alert",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.record"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("alert", "record"), name="one_candidate_a_record")],
            },
        ),
        migrations.CreateModel(
            name="AlertTrouble",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                ("is_told", models.BooleanField()),
                (
                    "alert",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="known_troubles",
                        to="store.alert",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.source"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("alert", "source", "kind"), name="one_trouble_a_kind")],
            },
        ),
        migrations.CreateModel(
            name="Archive",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("content", models.BinaryField()),
                (
                    "source",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="store.source"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("source", "key"), name="one_archive_a_key")],
            },
        ),
        migrations.CreateModel(
            name="BriefingFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("format", models.CharField(max_length=8)),
                ("content", models.BinaryField()),
                (
                    "briefing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="store.briefing",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("briefing", "format"), name="one_file_a_format")],
            },
        ),
        migrations.CreateModel(
            name="BriefingItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("story", models.BigIntegerField(null=True)),
                ("position", models.IntegerField(default=0)),
                ("is_ticked", models.BooleanField(default=True)),
                ("is_late", models.BooleanField(default=False)),
                ("section", models.TextField(default="")),
                ("title", models.TextField()),
                ("source", models.TextField(default="")),
                ("credit", models.TextField(default="")),
                ("column", models.TextField(default="")),
                ("day", models.DateField(null=True)),
                ("url", models.TextField(default="")),
                ("body", models.TextField(default="")),
                ("text", models.TextField(null=True)),
                (
                    "briefing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="store.briefing",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="store.record"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("briefing", "key"), name="one_item_a_key")],
            },
        ),
        migrations.CreateModel(
            name="Favourite",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "record",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.record"),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="favourites",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("user", "record"), name="one_favourite_a_record")],
            },
        ),
        migrations.CreateModel(
            name="Lead",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("site", models.CharField(db_index=True, max_length=255)),
                ("url", models.TextField()),
                ("title", models.TextField()),
                ("snippet", models.TextField(default="")),
                ("is_hit", models.BooleanField()),
                ("weight", models.FloatField()),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.source"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("source", "key"), name="one_lead_a_key")],
            },
        ),
        migrations.CreateModel(
            name="InboxEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_read", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "notice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="store.notice"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["user", "is_read"], name="unread_by_user")],
            },
        ),
        migrations.CreateModel(
            name="AlertHit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("found", models.DateTimeField()),
                ("notes", models.JSONField(default=list)),
                ("is_waiting", models.BooleanField(db_index=True, default=True)),
                (
                    "alert",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hits",
                        to="store.alert",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="store.record"
                    ),
                ),
                (
                    "notice",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="hits", to="store.notice"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("alert", "key"), name="one_hit_a_key")],
            },
        ),
        migrations.CreateModel(
            name="Pending",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step", models.CharField(max_length=16)),
                (
                    "record",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.record"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("step", "record"), name="one_pending_a_step")],
            },
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                fields=["-day", "-time", "id", "source", "collected", "key", "kind", "same_as", "deleted", "column"],
                name="newest_records",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                fields=["source", "-day", "-time", "id", "collected", "kind", "same_as", "deleted", "column"],
                name="newest_of_a_source",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("same_as__isnull", False)), fields=["same_as", "day"], name="copies"
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(condition=models.Q(("deleted__isnull", False)), fields=["deleted"], name="trash"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("last_day__isnull", False)),
                fields=["last_day", "first_day", "first_time", "source", "kind", "same_as", "deleted", "column"],
                name="events_by_day",
            ),
        ),
        migrations.AddConstraint(
            model_name="record",
            constraint=models.UniqueConstraint(fields=("source", "kind", "key", "position"), name="one_record_a_place"),
        ),
        migrations.AddConstraint(
            model_name="page",
            constraint=models.UniqueConstraint(fields=("source", "key"), name="one_page_a_key"),
        ),
        migrations.AddConstraint(
            model_name="briefing",
            constraint=models.UniqueConstraint(fields=("series", "total"), name="one_briefing_a_total"),
        ),
        migrations.AddConstraint(
            model_name="briefing",
            constraint=models.UniqueConstraint(fields=("series", "year", "number"), name="one_briefing_a_number"),
        ),
        migrations.AddConstraint(
            model_name="briefing",
            constraint=models.UniqueConstraint(fields=("plan", "due"), name="one_briefing_a_due_time"),
        ),
        migrations.AddConstraint(
            model_name="sampled",
            constraint=models.UniqueConstraint(fields=("spot_check", "number"), name="one_sampled_a_number"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(fields=("topic", "record"), name="one_match_a_record"),
        ),
        migrations.AddConstraint(
            model_name="mark",
            constraint=models.UniqueConstraint(fields=("topic", "record"), name="one_mark_a_record"),
        ),
        migrations.AddConstraint(
            model_name="wrapperversion",
            constraint=models.UniqueConstraint(fields=("source", "name", "number"), name="one_version_a_number"),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(fields=["tone", "record"], name="tones"),
        ),
    ]
