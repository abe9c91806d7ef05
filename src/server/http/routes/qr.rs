//! A link as a QR code. The link comes in a body, so the invite in it reaches no address and no access log.

use qrcode::QrCode;
use qrcode::render::svg;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kernel::game::Refusal;
use crate::server::http::body::Body;
use crate::server::http::caller::Site;
use crate::server::http::operation::Operation;
use crate::server::http::reply::{Json, Reply};
use crate::server::service::Caller;

/// A longer one makes a code too fine to scan from a screen.
const MAX_LINK_BYTES: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct QrLink {
    /// Up to 500 bytes.
    link: String,
}

#[derive(Serialize, JsonSchema)]
struct QrPicture {
    /// An SVG document, black on white, with its margin.
    svg: String,
}

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/sessions/{id}/qr", "draw_qr_code", draw)
            .about("Draw a link, such as an invite, as a QR code\n\nNothing is kept or logged.")
            .takes::<QrLink>()
            .gives::<QrPicture>(),
    ]
}

async fn draw(site: Site, caller: Caller, Body(QrLink { link }): Body<QrLink>) -> Reply {
    // As a read, it is only for those who may read the session, and at their cost.
    let draw = site.service.read_log(&caller, move |_| {
        let code = (link.len() <= MAX_LINK_BYTES).then(|| QrCode::new(&link).ok()).flatten();
        let too_long = || Refusal::invalid_command(format!("`link` may have {MAX_LINK_BYTES} bytes at most"));
        Ok(Json::of(&QrPicture { svg: code.ok_or_else(too_long)?.render::<svg::Color>().build() }))
    });
    draw.await?.ok()
}
