//! A session's export, made a page at a time as its reader takes it.

use std::sync::Arc;

use futures_util::stream::{self, Stream};

use super::copy::SessionCopy;
use super::history::{History, Stored};
use super::{Caller, Service};
use crate::api::Problem;
use crate::kernel::Rendering;
use crate::kernel::audit::export::{FORMAT, Footer, Header, write_line};

/// Is given the log's pages in order.
type PageWriter = Box<dyn FnMut(&[Stored]) -> Vec<u8> + Send>;

impl Service {
    /// After a fault it ends without its checkpoint, which every reader reports as cut.
    pub async fn export(
        &self,
        caller: &Caller,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, Problem>> + use<>, Problem> {
        let copy = self.copy(caller).await?;
        let History { origin, size, checkpoint, .. } = &copy.history;
        let (mut lines, key) = (Vec::new(), self.key().verifier().to_string());
        write_line(&mut lines, &Header { format: FORMAT.into(), origin: origin.clone(), key });
        let (last, footer) = (size - 1, Footer { checkpoint: checkpoint.to_string() });
        let write = move |page: &[Stored]| {
            for (event, raw) in page {
                write_line(&mut lines, &Rendering::new(event, raw));
                if event.seq == last {
                    write_line(&mut lines, &footer);
                }
            }
            std::mem::take(&mut lines)
        };
        self.stream_log(copy, Box::new(write))
    }

    /// The whole log of a copy, in the form that `write` gives it, at the cost of whoever took the copy.
    pub fn stream_log(
        &self,
        copy: SessionCopy,
        write: PageWriter,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, Problem>> + use<>, Problem> {
        let account = copy.reads.account(copy.viewer);
        self.check_quota(&account)?;
        let (service, history) = (self.clone(), Arc::new(copy.into_history()));
        Ok(stream::try_unfold((0, write), move |(from, mut write)| {
            let (service, history, account) = (service.clone(), Arc::clone(&history), Arc::clone(&account));
            async move {
                if from == history.size {
                    return Ok(None);
                }
                let read = move || {
                    let page = history.page(from, u64::MAX)?;
                    Ok(Some((write(&page), (from + page.len() as u64, write))))
                };
                service.wait_for_quota(&account).await;
                service.run_charged(account, read).await
            }
        }))
    }
}
