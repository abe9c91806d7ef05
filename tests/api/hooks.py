"""Keeps schemathesis from locking itself out, after which it would see only refusals."""

import schemathesis


@schemathesis.hook
def before_call(context, case, kwargs):
    if not isinstance(case.body, dict):
        return
    # No witness is there to answer, so naming one would hold up every draw.
    names_witness = case.body.get("type") == "require_witnesses" or ("type" in case.body and case.body.get("witness"))
    if names_witness or case.body.get("type") in ("close_session", "replace_token"):
        case.body["dry_run"] = True
