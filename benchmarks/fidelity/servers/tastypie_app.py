"""Django Tastypie on SQLite. Usage: tastypie_app.py PORT"""

import sys

import django
from django.conf import settings

settings.configure(
    ROOT_URLCONF=__name__,
    ALLOWED_HOSTS=["*"],
    SECRET_KEY="benchmark",
    INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth", "tastypie"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite"}},
)
django.setup()

from wsgiref.simple_server import make_server  # noqa: E402

from django.core.wsgi import get_wsgi_application  # noqa: E402
from django.db import connection, models  # noqa: E402
from django.urls import include, path  # noqa: E402
from tastypie import api, authorization, fields, resources  # noqa: E402


class Project(models.Model):
    name = models.CharField(max_length=50)
    owner = models.CharField(max_length=50)
    tier = models.CharField(max_length=10, default="free")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "tastypie"


class Flag(models.Model):
    project = models.ForeignKey(Project, on_delete=models.CASCADE)
    name = models.CharField(max_length=50)
    owner = models.CharField(max_length=50)
    enabled = models.BooleanField(default=False)
    rollout = models.IntegerField(default=100)

    class Meta:
        app_label = "tastypie"


class Options:
    authorization = authorization.Authorization()
    filtering = {"owner": ["exact"]}
    ordering = ["name"]


class ProjectResource(resources.ModelResource):
    class Meta(Options):
        queryset = Project.objects.all()


class FlagResource(resources.ModelResource):
    project = fields.ForeignKey(ProjectResource, "project")

    class Meta(Options):
        queryset = Flag.objects.all()


v1 = api.Api(api_name="v1")
v1.register(ProjectResource())
v1.register(FlagResource())
urlpatterns = [path("api/", include(v1.urls))]
with connection.schema_editor() as editor:
    editor.create_model(Project)
    editor.create_model(Flag)
make_server("127.0.0.1", int(sys.argv[1]), get_wsgi_application()).serve_forever()
