"""The pages of analysis."""

from django.urls import path

from caifeng.web.views.analysis import clusters, fill_rates, hot_words, overview, own_words

urlpatterns = [
    path("analysis/", overview.overview, name="analysis"),
    path("analysis/hot/", hot_words.hot_words, name="hot-words"),
    path("analysis/clusters/", clusters.clusters, name="clusters"),
    path("analysis/clusters/find/", clusters.find, name="clusters-find"),
    path("analysis/clusters/<int:pk>/wait/", clusters.wait, name="clusters-wait"),
    path("analysis/clusters/<int:pk>/<int:number>/", clusters.cluster, name="cluster"),
    path("analysis/clusters/<int:pk>/<int:number>/topic/", clusters.to_topic, name="cluster-topic"),
    path("analysis/fill/", fill_rates.fill_rates, name="fill-rates"),
    path("analysis/words/", own_words.own_words, name="own-words"),
    path("analysis/words/stop/", own_words.stop, name="stop-word-add"),
]
