from django.urls import include, path

from answers.api import counting, drafts, files, filling, forms, managing, own, progress, reading

urlpatterns = [
    path("", include("answers.export.urls")),
    path("api/form/resolve", filling.ResolveView.as_view()),
    path("api/form/todo", filling.TodoView.as_view()),
    path("api/form/file/upload", files.UploadView.as_view()),
    path("api/form/file/<hex:uuid>", files.FileView.as_view()),
    path("api/form/answer/submit", filling.SubmitView.as_view()),
    path("api/form/answer/mine", own.OwnListView.as_view()),
    path("api/form/answer/detail", own.OwnDetailView.as_view()),
    path("api/form/answer/edit", own.CorrectView.as_view()),
    path("api/form/answer/withdraw", own.WithdrawView.as_view()),
    path("api/form/answer/draft", drafts.DraftView.as_view()),
    path("api/form/admin/forms/<hex:uuid>/readers", forms.DisclosureView.as_view()),
    path("api/form/admin/data/forms", forms.AnsweredFormListView.as_view()),
    path("api/form/admin/data/schema", forms.ReadersSchemaView.as_view()),
    path("api/form/admin/data/report", counting.ReportView.as_view()),
    path("api/form/admin/data/progress", progress.ProgressView.as_view()),
    path("api/form/admin/data/missing", progress.MissingView.as_view()),
    path("api/form/admin/filterFields", reading.DesignersFilterFieldsView.as_view()),
    path("api/form/admin/data/filterFields", reading.FilterFieldsView.as_view()),
    path("api/form/admin/data/list", reading.ListView.as_view()),
    path("api/form/admin/data/detail", reading.DetailView.as_view()),
    path("api/form/admin/data/log", reading.HistoryView.as_view()),
    path("api/form/admin/data/stats", counting.StatisticsView.as_view()),
    path("api/form/admin/data/edit", managing.EditView.as_view()),
    path("api/form/admin/data/status", managing.StatusView.as_view()),
    path("api/form/admin/data/delete", managing.DeleteView.as_view()),
    path("api/form/admin/data/restore", managing.RestoreView.as_view()),
    path("api/form/admin/data/batch", managing.BatchView.as_view()),
]
