from django.urls import include, path

from annotation.campaigns.views import campaigns, gold, joining, labelling, people

_MANAGING = [
    path("", campaigns.dashboard, name="campaign"),
    path("settings/", campaigns.settings, name="campaign-settings"),
    path("state/", campaigns.set_state, name="campaign-state"),
    path("invites/", people.invites, name="invites"),
    path("annotators/", people.annotator_list, name="annotators"),
    path("annotators.csv", people.payments, name="payments"),
    path("annotators/<int:annotator_id>/", people.annotator_detail, name="annotator"),
    path("annotators/<int:annotator_id>/erase/", people.erase, name="erase-annotator"),
    path("documents/", gold.task_list, name="tasks"),
    path("documents/<int:task_id>/", gold.adjudicate, name="adjudicate"),
    path("gold/", gold.rule, name="campaign-gold"),
]
_LABELLING = [
    path("answers/<int:answer_id>/", labelling.answer, name="answer"),
    path("", labelling.next_document, name="label"),
    path("welcome/", labelling.welcome, name="welcome"),
    path("answers/", labelling.my_answers, name="my-answers"),
    path("leave/", joining.leave, name="leave"),
    path("withdraw/", joining.withdraw, name="withdraw"),
]

urlpatterns = [
    path("label/<int:campaign_id>/", include(_LABELLING)),
    path("join/<slug:secret>/", joining.join, name="join"),
    path("back/<slug:secret>/", joining.come_back, name="come-back"),
    path("corpora/<int:corpus_id>/campaigns/", campaigns.campaign_list, name="campaigns"),
    path("corpora/<int:corpus_id>/campaigns/new/", campaigns.new_campaign, name="new-campaign"),
    path("campaigns/<int:campaign_id>/", include(_MANAGING)),
]
