"""Answers a request for one text's report."""

from seamline.readers.contents import Contents
from seamline.report import document, saving
from seamline.service import protocol
from seamline.submissions.submission import Submission


def answer(request: protocol.Report) -> protocol.File:
    result, title = request["result"], request.get("title") or "Pasted text"
    if dart := request.get("dart"):
        result["dart"] = dart
    fields = {"Address": request.get("address")}
    contents = Contents(request["text"], notes=tuple(request.get("notes", ())))
    submission = Submission(title, title, contents, fields=fields, result=result)
    name, content = saving.report_name(submission), document.of_one(submission)
    return {"type": "file", "id": request["id"], "name": name, "content": content}
