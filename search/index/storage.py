"""Connect to LanceDB in a folder or on object storage, and know the store's failures from other errors."""

import os
import re

# LanceDB would retry for three minutes, which nobody waits for in a chat. An interrupted writer resumes.
_IMPATIENT = {
    "client_max_retries": "3",
    "client_retry_timeout": "10",
    "download_retry_count": "1",
    "lance_aimd_max_retries": "1",
    "connect_timeout": "3s",
}
_FAILURE = re.compile(
    r'Generic (?:S3|GCS|MicrosoftAzure) error|Generic \{ store: "(?!Local)|Error performing [A-Z]+ http'
)

# A reader looks for a new publication this seldom, as that takes a request. A writer waits as long before it reports.
FRESH_SECONDS = 1


def is_shared(location: str) -> bool:
    return "://" in location and not location.startswith(("file://", "memory://"))


def storage_options(location: str) -> dict[str, str] | None:
    """Credentials are left to LanceDB, which reads the standard variables."""
    if not is_shared(location):
        return None
    endpoint = os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT")
    if not endpoint or not location.startswith("s3"):
        return _IMPATIENT
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION") or "us-east-1"
    plain = str(endpoint.startswith("http://")).lower()
    return _IMPATIENT | {"aws_endpoint": endpoint, "aws_region": region, "allow_http": plain}


def is_store_failure(error: BaseException) -> bool:
    """LanceDB raises built-in errors, which only their text tells apart."""
    return isinstance(error, RuntimeError | ValueError | OSError) and _FAILURE.search(str(error)) is not None
