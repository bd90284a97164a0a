from django.urls import path, re_path
from drf_spectacular.views import SpectacularSwaggerSplitView

from api import alarms, arcs, openapi, privacy, proof, reports, reviews, views
from api.verbs.table import BATCH, MEMORY_VERBS

# The last slash is optional, because a redirect would lose a POST's body.
urlpatterns = [
    *(re_path(rf"^{verb.name}/?$", views.verb_view(verb), name=verb.name) for verb in (*MEMORY_VERBS, BATCH)),
    re_path(r"^status/?$", views.StatusView.as_view(), name="status"),
    re_path(r"^memories/(?P<mid>\w+)/history/?$", views.HistoryView.as_view(), name="history"),
    re_path(r"^reviews/?$", reviews.ReviewsView.as_view(), name="reviews"),
    re_path(r"^reviews/(?P<review_id>\w+)/resolve/?$", reviews.ResolveView.as_view(), name="resolve"),
    re_path(r"^reports/?$", reports.ReportsView.as_view(), name="reports"),
    re_path(r"^reports/(?P<name>\w+)/?$", reports.ReportView.as_view(), name="report"),
    re_path(r"^checkpoints/?$", proof.CheckpointsView.as_view(), name="checkpoints"),
    re_path(r"^keys/?$", proof.KeysView.as_view(), name="keys"),
    re_path(r"^proofs/inclusion/?$", proof.InclusionView.as_view(), name="inclusion"),
    re_path(r"^proofs/consistency/?$", proof.ConsistencyView.as_view(), name="consistency"),
    re_path(r"^export/?$", proof.ExportView.as_view(), name="export"),
    *privacy.urlpatterns,
    *arcs.urlpatterns,
    *alarms.urlpatterns,
    re_path(r"^schema/?$", openapi.document, name="schema"),
    re_path(r"^docs/?$", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="docs"),
    path("", views.UnknownView.as_view()),
    path("<path:rest>", views.UnknownView.as_view()),
]
