from django.urls import include, path
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page
from django.views.i18n import JavaScriptCatalog, set_language

# The browser caches it, but revalidates on each use, because its language follows a cookie.
catalogue = JavaScriptCatalog.as_view(packages=["web"])
catalogue = cache_control(no_cache=True)(gzip_page(conditional_page(catalogue)))

urlpatterns = [
    path("language", set_language, name="set_language"),
    path("messages.js", catalogue, name="javascript-catalog"),
    path("", include("web.fill.urls")),
    path("", include("web.console.urls")),
]
