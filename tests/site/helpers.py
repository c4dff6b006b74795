from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.jobs import tasks
from annotation.jobs.queue import HUEY
from tests.archives import as_bytes


def work(chunks=None):
    """Do what is waiting, as a worker would."""
    tasks.requeue_lost()
    while chunks != 0 and (task := HUEY.dequeue()):
        task.execute()
        chunks = chunks and chunks - 1


def upload(client, files, url="/corpora/upload/", **fields):
    """The page that the user sees once the import has ended."""
    sent = [SimpleUploadedFile(name, as_bytes(content)) for name, content in files.items()]
    response = client.post(url, {"files": sent, **fields})
    if response.status_code == 302:
        if "problem" in (preview := client.get(response.url)).context:
            return preview
        response = client.post(response.url)
    work()
    return client.get(response.url) if response.status_code == 302 else response
