"""Document jobs: files that are translated while nobody waits."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Request, Response

from attendo import schema
from attendo.api.files import A_FILE, translated_file
from attendo.api.guard import UploadRoute
from attendo.api.problems import STORE_FAILURES, documented
from attendo.api.service import account_of, service_of
from attendo.api.uploads import MULTIPART, Upload, UploadForm
from attendo.engine.job import Job
from attendo.store.accounts import ANYONE
from attendo.store.records import JobStatus

router = APIRouter(
    prefix="/v1/jobs", tags=["Jobs"], route_class=UploadRoute, responses=STORE_FAILURES
)


class Jobs(schema.Result):
    jobs: list[JobStatus]


@router.post("", status_code=202)
async def create_job(form: Annotated[UploadForm, MULTIPART], http: Request) -> JobStatus:
    """Store a file to be translated. Whatever is wrong with it is refused at once."""
    return await submit(http, await form.read())


@router.get("")
async def list_jobs(http: Request) -> Jobs:
    """The key's jobs, oldest first. Without keys none is listed: only its id opens a job."""
    if (owner := account_of(http).owner) == ANYONE.owner:
        return Jobs(jobs=[])
    return Jobs(jobs=await service_of(http).listing(lambda store: store.jobs.all(owner)))


@router.get("/{id}")
async def read_job(id: str, http: Request) -> JobStatus:
    """Its state, its progress, and in the end its warnings."""
    owner = account_of(http).owner
    return await service_of(http).look_up(lambda store: store.jobs.status(owner, id))


@router.get("/{id}/result", response_class=Response, responses=A_FILE | documented(409))
async def download_result(id: str, http: Request) -> Response:
    """The translated file, as `/v1/files` gives it."""
    status = await read_job(id, http)
    if status.state != "done":
        why = f"failed: {status.error}" if status.error else f"is still {status.state}."
        raise HTTPException(409, f"The job {why}")
    return await result_of(http, status)


@router.delete("/{id}", status_code=204)
async def delete_job(id: str, http: Request) -> Response:
    """Cancel it, or forget it. Its file is deleted."""
    service, owner = service_of(http), account_of(http).owner
    await service.look_up(lambda store: store.jobs.delete(owner, id))
    service.housekeeper.wake()
    return Response(status_code=204)


async def submit(http: Request, upload: Upload, secret: str | None = None) -> JobStatus:
    service, owner = service_of(http), account_of(http).owner
    translator, (name, content, request) = service.translator, upload

    def work(job: Job) -> JobStatus:
        jobs = service.store.jobs
        with service.charge(http) as charge:
            charge.is_due = False  # until the job is done
            charge.add(translator.check_file(*upload, job))
        job.raise_if_cancelled()
        options = request.model_dump_json(exclude_unset=True)
        return jobs.add(
            owner, name, content, request=options, characters=charge.characters, secret=secret
        )

    status = await service.store_upload(http, work)
    service.housekeeper.wake()
    return status


async def result_of(http: Request, status: JobStatus) -> Response:
    content = await service_of(http).in_store(lambda store: store.jobs.content(status.id))
    return translated_file(status.name, content, status)
