from django.db import Error
from django.http import HttpRequest, JsonResponse

from ledger import sql


def healthz(request: HttpRequest) -> JsonResponse:
    try:
        sql.run("SELECT 1")
    except Error:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})
