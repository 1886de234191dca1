"""Two models behind Django REST framework JSON:API, with the settings that its manual gives."""

import os
import sys
from pathlib import Path
from types import ModuleType

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection, models

# An installed app for the models to belong to, without which Django sees no relations.
sys.modules["shop"] = shop = ModuleType("shop")
shop.__path__ = [str(Path.cwd())]

PACKAGE = "rest_framework_json_api"
settings.configure(
    SECRET_KEY="throwaway",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "app.sqlite"}},
    INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth", "rest_framework", "shop"],
    REST_FRAMEWORK={
        "PAGE_SIZE": 10,
        "EXCEPTION_HANDLER": f"{PACKAGE}.exceptions.exception_handler",
        "DEFAULT_PAGINATION_CLASS": f"{PACKAGE}.pagination.JsonApiPageNumberPagination",
        "DEFAULT_PARSER_CLASSES": [f"{PACKAGE}.parsers.JSONParser"],
        "DEFAULT_RENDERER_CLASSES": [f"{PACKAGE}.renderers.JSONRenderer"],
        "DEFAULT_METADATA_CLASS": f"{PACKAGE}.metadata.JSONAPIMetadata",
        "DEFAULT_FILTER_BACKENDS": [
            f"{PACKAGE}.filters.QueryParameterValidationFilter",
            f"{PACKAGE}.filters.OrderingFilter",
            f"{PACKAGE}.django_filters.DjangoFilterBackend",
        ],
    },
)
django.setup()


class Config(models.Model):
    name = models.CharField(max_length=100, unique=True)
    timeout = models.IntegerField()

    class Meta:
        app_label = "shop"


class Route(models.Model):
    name = models.CharField(max_length=100, unique=True)
    config = models.ForeignKey(Config, on_delete=models.CASCADE)

    class Meta:
        app_label = "shop"


def urls():
    # These read the settings as they are imported.
    from rest_framework.routers import SimpleRouter
    from rest_framework_json_api import serializers, views

    class ConfigSerializer(serializers.ModelSerializer):
        class Meta:
            model = Config
            fields = "__all__"

    class RouteSerializer(serializers.ModelSerializer):
        class Meta:
            model = Route
            fields = "__all__"

    class Configs(views.ModelViewSet):
        queryset = Config.objects.order_by("id")
        serializer_class = ConfigSerializer
        filterset_fields = ("name",)

    class Routes(views.ModelViewSet):
        queryset = Route.objects.order_by("id")
        serializer_class = RouteSerializer
        filterset_fields = ("name",)

    router = SimpleRouter()
    router.register("configs", Configs)
    router.register("routes", Routes)
    return router.urls


urlpatterns = urls()
with connection.schema_editor() as editor:
    editor.create_model(Config)
    editor.create_model(Route)
call_command("runserver", f"127.0.0.1:{os.environ['PORT']}", use_reloader=False)
