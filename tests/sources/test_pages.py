import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from sources import files
from sources.models import Run, Source
from tests.admin.pages import done, errors_of, listed, submit, text_of, url
from tests.sources.helpers import LEAVE, work_off


def test_a_zip_is_tried_and_then_imported(folder, world):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("hr/leave.md", LEAVE)
        archive.writestr("hr/<b>.csv", "a,b")
        archive.writestr("__MACOSX/hr/leave.md", "Junk")
    upload = SimpleUploadedFile("hr.zip", packed.getvalue())
    run = done(world.steward, url("sources_run_upload"), uploads=upload, domain="north").context["row"]
    work_off()
    report = world.steward.admin.get(url("sources_run_change", run))
    assert "3 added, 1 failed" in text_of(report)
    assert "hr/&lt;b&gt;.csv" in text_of(report)
    assert not folder.memories
    assert world.compliance.admin.get(url("sources_run_change", run)).status_code == 404

    done(world.steward, url("sources_run_confirm", run))
    work_off()
    assert len(folder.current) == 3
    assert Run.objects.get(pk=run.pk).upload is None


def test_a_zip_from_macos_or_powershell_keeps_its_names():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in ("CafXX.md", "hr\\Zoë.md", "hr\\.trash\\old.md"):
            archive.writestr(name, LEAVE)
    unflagged = zipfile.ZipFile(io.BytesIO(packed.getvalue().replace(b"CafXX", "Café".encode())))
    assert [file.path for file in files.in_zip(unflagged)] == ["Café.md", "hr/Zoë.md"]


def test_a_broken_zip_is_refused_on_the_form(world):
    upload = SimpleUploadedFile("a.zip", b"no")
    response = submit(world.steward, url("sources_run_upload"), uploads=upload, domain="north")
    assert "cannot be read" in errors_of(response)["uploads"]


def test_a_source_is_connected_changed_and_seen_by_the_right_people(folder, world):
    form = {"name": "Docs", "domain": "north"}
    refused = submit(
        folder.owner, url("sources_source_connect"), location=str(folder.path.parents[1]), **form
    )
    assert "CEREBRO_SOURCE_FOLDERS" in errors_of(refused)["location"]
    page = done(folder.owner, url("sources_source_connect"), location=str(folder.path), **form)
    source = page.context["row"]
    work_off()
    assert "nothing was retired" in text_of(world.steward.admin.get(url("sources_source_change", source)))
    done(folder.owner, url("sources_source_edit", source), category="team")
    done(world.steward, url("sources_source_pause", source))
    assert Source.objects.filter(pk=source.pk, category="team", paused=True)

    assert (
        listed(world.auditor, "sources_source")
        == listed(world.administrator, "sources_source")
        == [source.pk]
    )
    assert listed(world.stranger, "sources_source") == listed(world.stranger, "sources_run") == []
    assert listed(world.administrator, "sources_run") == []
    assert world.steward.admin.get(url("sources_source_edit", source)).status_code == 403
    assert world.auditor.admin.get(url("sources_source_sync", source)).status_code == 403


def test_an_upload_in_the_browser(committed_world, browse, tmp_path):
    (tmp_path / "leave.md").write_text(LEAVE)
    page = browse(committed_world.steward, url("sources_run_upload"))
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "leave.md")
    page.get_by_label("Domain", exact=True).fill("North")
    page.get_by_label("Dry run").uncheck()
    page.get_by_role("button", name="Upload").click()
    page.get_by_text("Waiting for its turn").wait_for()
    work_off()
    page.get_by_text("3 added.").wait_for()
    assert len(committed_world.reader.mids(domain="north")) == 3
