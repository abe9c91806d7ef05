//! The one route through which players change anything.

use std::time::Instant;

use actix_web::http::header::{HeaderName, HeaderValue};
use actix_web::{FromRequest, HttpRequest, rt, web};
use tokio::sync::OwnedSemaphorePermit;

use crate::api::{CommandBody, CommandQuery, CommandReply, Logged, Problem};
use crate::kernel::audit::NewReceipt;
use crate::kernel::game::Refusal;
use crate::kernel::{RETRY_SECRET_HEADER, Submission};
use crate::proof::encoding::b64;
use crate::server::http::body::{Incoming, MAX_COMMAND_BODY, MAX_SMALL_BODY};
use crate::server::http::caller::{Query, Site, header, retry_secret};
use crate::server::http::operation::{Access, Operation};
use crate::server::http::reply::{Json, Reply};
use crate::server::pages::event_path;
use crate::server::service::Caller;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/sessions/{id}/commands", "send_command", send)
            .about(
                "Send a command\n\nAn accepted command is one event, on disk before this answers with its receipt. \
                 A refused command logs nothing. The answer to a retry has the header `Idempotent-Replayed: true`.",
            )
            .access(Access::Token)
            .header("Idempotency-Key", "Makes a retry safe: the same key and command give the first event, for ever.")
            .header("Astragal-Signature", "Base64 of the player's signature, if the player has a public key.")
            .header(RETRY_SECRET_HEADER, "For `replace_token`: 32 to 255 random characters, with which a retry gets the new token.")
            .query::<CommandQuery>()
            .takes::<CommandBody>()
            .gives::<CommandReply>(),
    ]
}

/// A command's reply, ready for the wire.
struct Answered {
    body: Json,
    is_dry_run: bool,
    is_repeated: bool,
}

impl Answered {
    fn of(reply: CommandReply<NewReceipt>) -> Self {
        Self {
            body: Json::of(&reply),
            is_dry_run: matches!(reply, CommandReply::DryRun(_)),
            is_repeated: matches!(reply, CommandReply::Logged(Logged { repeated: true, .. })),
        }
    }
}

async fn send(site: Site, request: HttpRequest, caller: Caller, body: Incoming) -> Reply {
    let (started, mut name) = (Instant::now(), "unknown");
    let answered = carry_out(&site, &request, caller, body, &mut name).await;
    let result = match &answered {
        Ok(Answered { is_dry_run: false, .. }) => "ok",
        Ok(Answered { is_dry_run: true, .. }) => "dry_run",
        Err(problem) => &problem.code,
    };
    let metrics = site.service.metrics();
    metrics.commands.with_label_values(&[name, result]).inc();
    metrics.command_seconds.with_label_values(&[name]).observe(started.elapsed().as_secs_f64());
    let Answered { body, is_repeated, .. } = answered?;
    let mut response = body.ok()?;
    if is_repeated {
        response
            .headers_mut()
            .insert(HeaderName::from_static("idempotent-replayed"), HeaderValue::from_static("true"));
    }
    Ok(response)
}

/// Sets `name` to the command's type as soon as that is known.
async fn carry_out(
    site: &Site,
    request: &HttpRequest,
    mut caller: Caller,
    mut body: Incoming,
    name: &mut &'static str,
) -> Result<Answered, Problem> {
    let CommandQuery { post } = Query::extract(request).await?.0;
    let key = header(request, "idempotency-key")?;
    let bound_key = bound_key(request, key)?;
    let key = bound_key.as_deref().or(key);
    let not_base64 = || Refusal::invalid_command("`Astragal-Signature` must be padded base64");
    let signature =
        header(request, "astragal-signature")?.map(|text| b64::decode(text).ok_or_else(not_base64));
    let signature = signature.transpose()?;

    let (base_url, session) = (site.base_url(request), caller.session);
    let url_of = move |seq, token: Option<String>| base_url + &event_path(session, seq, token.as_deref());

    if body.fits(MAX_SMALL_BODY).await? {
        let submission = Submission::parse(&body.bytes, key, signature)?;
        *name = submission.name;
        if let Some(key) = submission.key.as_ref().filter(|_| bound_key.is_some()) {
            caller = Box::pin(site.service.after_replacing(&caller, key.clone())).await?.unwrap_or(caller);
        }
        return site.service.command(caller, submission, post, url_of, Answered::of).await;
    }
    // The work goes on if the caller hangs up, so each step holds the permit itself.
    let permit = admit_large(site, &caller, &mut body).await?;
    let (bytes, key, service) = (body.bytes, key.map(str::to_owned), site.service.clone());
    let parse = web::block(move || (Submission::parse(&bytes, key.as_deref(), signature), permit));
    let (submission, permit) = parse.await.map_err(|_| Problem::internal())?;
    let submission = submission?;
    *name = submission.name;
    let command = rt::spawn(async move {
        let _permit = permit;
        service.command(caller, submission, post, url_of, Answered::of).await
    });
    command.await.map_err(|_| Problem::internal())?
}

/// The idempotency key to log, if the request has a retry secret.
fn bound_key(request: &HttpRequest, key: Option<&str>) -> Result<Option<String>, Problem> {
    let Some(secret) = retry_secret(request, RETRY_SECRET_HEADER)? else { return Ok(None) };
    let alone =
        || Refusal::invalid_command(format!("`{RETRY_SECRET_HEADER}` needs an `Idempotency-Key` beside it"));
    Ok(Some(secret.bind(key.ok_or_else(alone)?)?))
}

/// Only a member may make the server hold a large body, and only a few at a time.
async fn admit_large(
    site: &Site,
    caller: &Caller,
    body: &mut Incoming,
) -> Result<OwnedSemaphorePermit, Problem> {
    let admitted = async {
        site.service.member(caller).await?;
        site.limits.admit_large_body().await
    };
    match admitted.await {
        Ok(permit) => body.read(MAX_COMMAND_BODY).await.map(|()| permit),
        Err(problem) => {
            body.discard().await;
            Err(problem)
        }
    }
}
