from django.urls import include, path

from forms_app.api import (
    designing,
    dictionaries,
    export_import,
    forms,
    markdown,
    quick_apps,
    shares,
    versions,
)

admin_calls = [
    path("forms", forms.FormsView.as_view()),
    path("forms/validate", forms.ValidateView.as_view()),
    path("forms/markdown", markdown.MarkdownView.as_view()),
    path("forms/choices", designing.ChoicesView.as_view()),
    path("forms/templates", designing.TemplatesView.as_view()),
    path("forms/import", export_import.ImportFormView.as_view()),
    path("forms/<hex:uuid>", forms.FormView.as_view()),
    path("forms/<hex:uuid>/publish", forms.PublishView.as_view()),
    path("forms/<hex:uuid>/disable", forms.DisableView.as_view()),
    path("forms/<hex:uuid>/enable", forms.EnableView.as_view()),
    path("forms/<hex:uuid>/restore", forms.RestoreView.as_view()),
    path("forms/<hex:uuid>/copy", forms.CopyView.as_view()),
    path("forms/<hex:uuid>/shares", shares.SharesView.as_view()),
    path("forms/<hex:uuid>/definition", export_import.ExportFormView.as_view()),
    path("forms/<hex:uuid>/versions", versions.VersionsView.as_view()),
    path("forms/<hex:uuid>/versions/<int:number>", versions.VersionView.as_view()),
    path("forms/<hex:uuid>/versions/<int:number>/draft", versions.VersionAsDraftView.as_view()),
    path("forms/<hex:uuid>/diff", versions.DiffView.as_view()),
    path("classes", designing.ClassesView.as_view()),
    path("apps", quick_apps.QuickAppsView.as_view()),
    path("dicts", dictionaries.DictionariesView.as_view()),
    path("dicts/<slug:code>", dictionaries.DictionaryView.as_view()),
    path("dicts/<slug:code>/usage", dictionaries.UsageView.as_view()),
]

urlpatterns = [path("api/form/admin/", include(admin_calls))]
