"""Our one comment on a pull request, which is found by its author and its marker and edited in place."""

import hashlib
from dataclasses import dataclass

from twinwatch.errors import TrackerError
from twinwatch.trackers.github_api import Api, RefusedError, UnclearError

_OPENING = "<!-- twinwatch-check:"
_PERMISSION = "Give the token `pull-requests: write` under `permissions`, or set no-comment."


class ReadOnlyError(TrackerError):
    """The token may not comment, as on a pull request from a fork or from Dependabot."""


@dataclass(frozen=True, slots=True)
class Comment:
    id: int
    body: str
    has_warnings: bool


class PullComment:
    def __init__(self, api: Api, number: int, bot_login: str, scope: str = "") -> None:
        """Runs that check different folders, named by `scope`, keep a comment each."""
        self._api, self._bot_login = api, bot_login
        self._issues = f"/repos/{api.connection.repository}/issues"
        self._comments = f"{self._issues}/{number}/comments"
        key = hashlib.sha256(ascii(scope).encode()).hexdigest()[:8] if scope else "all"
        self._marker = f"{_OPENING}v1 {key} "

    def find(self) -> Comment | None:
        """Anyone can write the marker, and every workflow writes as the bot, so both must match."""
        try:
            entries = list(self._api.pages("list the pull request's comments", f"{self._comments}?per_page=100"))
        except RefusedError as error:
            raise _refusal(error) from None
        marked = [each for each in entries if isinstance(each, dict) and str(each.get("body")).startswith(self._marker)]
        logins = {self._bot_login.lower()}
        if any(_author(each) not in logins for each in marked):
            logins.add(self._own_login())
        for each in marked:
            if _author(each) in logins and isinstance(each.get("id"), int):
                return Comment(each["id"], each["body"], not each["body"].startswith(f"{self._marker}resolved"))
        return None

    def write(self, earlier: Comment | None, text: str, has_warnings: bool) -> None:
        body = f"{self._marker}{'open' if has_warnings else 'resolved'} -->\n{text}"
        if earlier and earlier.body.replace("\r\n", "\n").strip() == body.strip():
            return
        try:
            if earlier:
                path = f"{self._issues}/comments/{earlier.id}"
                self._api.send("edit the pull request's comment", "PATCH", path, {"body": body}, repeatable=True)
            else:
                self._create(body)
        except RefusedError as error:
            raise _refusal(error) from None

    def _create(self, body: str) -> None:
        try:
            reply = self._api.send("comment", "POST", self._comments, {"body": body}, repeatable=False)
        except UnclearError as error:
            # The list can lag, so not finding the comment never allows a second try.
            if self.find() is None:
                raise TrackerError(f"{error.cause} The comment may exist.", "Run the job again.") from None
            return
        if (author := _author(reply)) != self._bot_login.lower() and author != self._own_login():
            raise TrackerError(
                f"The comment was written as {author}, so later runs would not find it, and repeat it.",
                f"Set bot-login to {author}.",
            )

    def _own_login(self) -> str:
        """A person's token can be asked whose it is. An app's cannot."""
        try:
            return str(self._api.get("name the token's account", "/user").get("login")).lower()
        except RefusedError:
            return self._bot_login.lower()


def _author(comment: dict[str, object]) -> str:
    user = comment.get("user")
    return str(user.get("login")).lower() if isinstance(user, dict) else ""


def _refusal(error: RefusedError) -> TrackerError:
    return ReadOnlyError(error.cause, _PERMISSION) if error.status in (403, 404) else error
