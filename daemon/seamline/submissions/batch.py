"""The submissions that are checked together, and the words that are ignored in them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from seamline import limits
from seamline.detect.result import Result
from seamline.errors import SeamlineError
from seamline.readers.contents import Contents
from seamline.submissions import template
from seamline.submissions.submission import SharedPassage, Submission
from seamline.submissions.template import Template

_UNMATCHED = "The text to ignore stands in none of the submissions."


class Batch:
    """All are read before any is checked, since what they share decides what is scored."""

    def __init__(self) -> None:
        self.submissions: list[Submission] = []
        self.shared: list[SharedPassage] = []
        self._characters = 0

    def add(self, submission: Submission) -> None:
        characters = self._characters + len(submission.contents.text)
        if characters > limits.MAX_BATCH_CHARACTERS:
            most = f"{limits.MAX_BATCH_CHARACTERS:,} characters"
            error = SeamlineError(
                "too_long", f"The batch is full, at {most}. Check this in another."
            )
            submission = replace(submission, contents=Contents(""), error=error)
        else:
            self._characters = characters
        self.submissions.append(submission)

    def ignore(self, given: Sequence[str], keep: Callable[[str], bool]) -> list[str]:
        """Mark where the `given` texts stand, and the shared passages that are not to be kept.

        Return what the user should be told.
        """
        if not all(len(template.shingles(text)) for text in given):
            words = template.SHINGLE_WORDS
            raise SeamlineError("bad_request", f"The text to ignore needs {words} words or more.")
        # Pooled rows repeat other rows, and must not count twice.
        texts = [s.contents.text for s in self.submissions if not (s.error or s.rows[1:])]
        named = Template(given)
        self.shared = [
            {"text": passage, "holders": holders, "ignored": not keep(passage)}
            for passage, holders in template.shared_passages(texts).items()
            if not named.covers(passage)
        ]
        whole = Template([*given, *(each["text"] for each in self.shared if each["ignored"])])
        for index, each in enumerate(self.submissions):
            if (spans := whole.spans(each.contents.text)) != each.contents.ignored:
                contents = replace(each.contents, ignored=spans)
                self.submissions[index] = replace(each, contents=contents, result=None)
        return [_UNMATCHED] if given and texts and not any(map(named.spans, texts)) else []

    def forget_results(self) -> None:
        self.submissions = [replace(each, result=None) for each in self.submissions]

    def check(self, check: Callable[[Contents], Result]) -> Iterator[Submission]:
        """Yield each in order, once it has its result or its error."""
        for index, submission in enumerate(self.submissions):
            if not (submission.error or submission.result):
                try:
                    submission = replace(submission, result=check(submission.contents))
                except SeamlineError as error:
                    submission = replace(submission, error=error)
                self.submissions[index] = submission
            yield submission

    def as_stopped(self) -> list[Submission]:
        """With an error in place of each result that has not come."""
        error = SeamlineError("cancelled", "The run was stopped before it was checked.")
        return [s if s.result or s.error else replace(s, error=error) for s in self.submissions]
