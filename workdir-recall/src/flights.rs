//! Lets the threads of one program share a request to the service.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::SystemTime;

use workdir_core::time::is_within;

use crate::Options;

/// The latest request to each URL.
#[derive(Default)]
pub(crate) struct Flights(Mutex<HashMap<String, Arc<Flight>>>);

struct Flight {
    asked: SystemTime,
    result: Mutex<Option<Arc<[u8]>>>,
    ended: Condvar,
}

impl Flights {
    /// The result of the request that is under way or still stands, or else of `ask`. There is
    /// none if another thread's request outlasts the timeout.
    pub(crate) fn share(
        &self,
        url: &str,
        options: &Options,
        now: SystemTime,
        ask: impl FnOnce() -> Vec<u8>,
    ) -> Option<Arc<[u8]>> {
        let mut flights = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        flights.retain(|_, flight| flight.stands(options, now));
        if let Some(flight) = flights.get(url).cloned() {
            drop(flights);
            return flight.wait(options);
        }
        let flight =
            Arc::new(Flight { asked: now, result: Mutex::default(), ended: Condvar::new() });
        flights.insert(url.to_owned(), Arc::clone(&flight));
        drop(flights);

        let result = Some(ask().into());
        flight.result.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&result);
        flight.ended.notify_all();
        result
    }
}

impl Flight {
    fn stands(self: &Arc<Self>, options: &Options, now: SystemTime) -> bool {
        match *self.result.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(_) => is_within(self.asked, options.cache_for, now),
            // A request that no thread holds will never end.
            None => Arc::strong_count(self) > 1,
        }
    }

    fn wait(&self, options: &Options) -> Option<Arc<[u8]>> {
        let result = self.result.lock().unwrap_or_else(PoisonError::into_inner);
        let waited =
            self.ended.wait_timeout_while(result, options.timeout, |result| result.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }
}

/// A URL may hold a password, so none is shown.
impl fmt::Debug for Flights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Flights").finish_non_exhaustive()
    }
}
