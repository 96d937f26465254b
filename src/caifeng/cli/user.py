"""`caifeng user`"""

from typing import Annotated

import typer

from caifeng.cli.common import Lang, printable, terminal
from caifeng.records import Problem

commands = typer.Typer(name="user", help=terminal.say("serve.help_user"), no_args_is_help=True)
UserName = Annotated[str, typer.Argument(metavar="NAME", help=terminal.say("serve.help_user_name"))]


@commands.callback()
def _open() -> None:
    from caifeng.store.database import open_store

    open_store()


@commands.command("list", help=terminal.say("serve.help_user_list"))
def list_users(lang: Lang = None) -> None:
    from caifeng.store.models import User
    from caifeng.store.roles import role_name

    for user in User.objects.select_related("role").order_by("username"):
        state = "" if user.is_active else terminal.say("office.waiting" if user.is_waiting else "office.disabled")
        role = role_name(user.role, terminal.language) if user.role else ""
        terminal.out.print(printable(f"{user.username}  {role}  {state}".rstrip()))


@commands.command(help=terminal.say("serve.help_user_add"))
def add(
    name: UserName,
    role: Annotated[str, typer.Option(help=terminal.say("serve.help_role"))] = "reader",
    lang: Lang = None,
) -> None:
    from caifeng.store.accounts import add_user
    from caifeng.store.audit import audit
    from caifeng.store.roles import all_roles, find_role, role_name

    if (found := find_role(role)) is None:
        names = ", ".join(role_name(known, terminal.language) for known in all_roles())
        raise Problem("serve.no_such_role", name=role, roles=names)
    audit(add_user(name, _ask_for_password(), found), "office.did_add_by_command")
    terminal.out.print(terminal.say("office.approved", name=name))


@commands.command(help=terminal.say("serve.help_user_password"))
def password(name: UserName, lang: Lang = None) -> None:
    from caifeng.store.accounts import named, set_password
    from caifeng.store.audit import audit
    from caifeng.store.logins import forgive

    if (user := named(name)) is None:
        raise Problem("serve.no_such_user", name=name)
    set_password(user, _ask_for_password())
    forgive(user)
    audit(user, "office.did_set_password_by_command")
    terminal.out.print(terminal.say("account.password_changed"))


def _ask_for_password() -> str:
    first, second = (
        typer.prompt(terminal.say(f"account.{name}"), hide_input=True) for name in ("new_password", "repeated")
    )
    if first != second:
        raise Problem("account.not_the_same")
    return str(first)
