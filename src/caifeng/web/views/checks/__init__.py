"""Spot checks: drawing a sample, judging it, and its report."""

from django.urls import path

from caifeng.web.views.checks import drawing, judging, report

urlpatterns = [
    path("analysis/checks/", drawing.checks, name="spot-checks"),
    path("analysis/checks/add/", drawing.add, name="spot-check-add"),
    path("analysis/checks/<int:pk>/", report.report, name="spot-check"),
    path("analysis/checks/<int:pk>/verdicts.csv", report.verdicts, name="spot-check-verdicts"),
    path("analysis/checks/<int:pk>/delete/", drawing.delete, name="spot-check-delete"),
    path("analysis/checks/<int:pk>/<int:number>/", judging.sampled, name="sampled"),
    path("analysis/checks/<int:pk>/<int:number>/judge/", judging.judge, name="sampled-judge"),
    path("analysis/checks/<int:pk>/<int:number>/copy/", judging.copy, name="sampled-copy"),
]
