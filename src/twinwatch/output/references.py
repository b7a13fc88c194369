"""Names an issue in JSON and in Markdown."""

from twinwatch.issues import Issue
from twinwatch.output.markdown import code_span
from twinwatch.output.plain import valid


def reference_of(issue: Issue | None) -> int | str | None:
    reference = issue.reference if issue else None
    return valid(reference) if isinstance(reference, str) else reference


def issue_mention(issue: Issue) -> str:
    """For the text of another issue, where GitHub links a bare number."""
    return code_span(issue.reference) if isinstance(issue.reference, str) else issue.name


def issue_link(issue: Issue) -> str:
    """For any Markdown, such as a job's summary."""
    return f"[{issue.name}](<{issue.url}>)" if issue.url else issue_mention(issue)
