//! Going through a map or a set that the program may change meanwhile.

use std::vec;

use super::chains::{Chains, Order};
use super::keyed::Store;
use super::{CONCURRENT_MODIFICATION, Entry, Face, Keyed, Layout, grown_while_read};
use crate::runtime::{Context, Graph, Pull, Result, Trace, Value};

pub struct Walk<F> {
    /// What has the entries. It may be the one watched object of a cycle.
    holder: Value,
    keyed: Keyed,
    /// The entries that it had at the start, and that are still to come.
    entries: vec::IntoIter<Entry>,
    /// The key that came last.
    latest: Value,
    /// Set once keys have been added, and the table itself is followed.
    place: Option<Place>,
    start: Start,
    element: F,
}

#[derive(Clone, Copy)]
struct Start {
    len: usize,
    version: usize,
    buckets: usize,
}

struct Place {
    /// The key that came after the latest, in its bucket, when that was given.
    following: Option<Value>,
    /// The next to be looked into.
    bucket: usize,
}

fn chains(keyed: &Keyed) -> Option<&Chains> {
    if let Store::Chains(chains) = &keyed.store { Some(chains) } else { None }
}

impl<F: Fn(Entry) -> Value + Send + 'static> Walk<F> {
    pub fn of(holder: &Value, keyed: &Keyed, element: F) -> Box<dyn Pull> {
        let (version, buckets) = chains(keyed).map_or((0, 0), |chains| (chains.version(), chains.buckets()));
        let (start, entries) = (Start { len: keyed.len(), version, buckets }, keyed.entries().into_iter());
        let (holder, keyed) = (holder.clone(), keyed.clone());
        Box::new(Walk { holder, keyed, entries, latest: Value::NULL, place: None, start, element })
    }

    /// Each key comes with its latest value, unless it has been removed by then.
    #[cold]
    fn after_change(&mut self, cx: &mut Context) -> Result<Option<Entry>> {
        let is_spread = chains(&self.keyed).is_some_and(|chains| chains.buckets() != self.start.buckets);
        if self.keyed.face == Face::Scala && (self.place.is_some() || is_spread || self.keyed.len() > self.start.len) {
            return self.follow_table(cx);
        }
        for (key, _) in self.entries.by_ref() {
            if self.keyed.face != Face::Scala && self.keyed.len() != self.start.len {
                return Err(CONCURRENT_MODIFICATION.throw(cx, Value::NULL));
            }
            if let Some(value) = self.keyed.get(cx, &key)? {
                return Ok(Some((key, value)));
            }
        }
        Ok(None)
    }

    /// Scala goes through as many buckets as there were at the start. Its iterator notes the next key before the program's
    /// code runs, and its `foreach` looks afterwards. Which of them this stands for is not known, so they have to agree.
    fn follow_table(&mut self, cx: &mut Context) -> Result<Option<Entry>> {
        let Some(chains) = chains(&self.keyed) else { return Err(grown_while_read(cx)) };
        let is_linked = chains.order == Order::Insertion;
        let (buckets, has_begun) = (self.start.buckets, self.entries.len() < self.start.len);
        let mut place = match self.place.take() {
            Some(place) => place,
            None if !has_begun && !is_linked => Place { following: None, bucket: 0 },
            None => {
                let bucket = chains.bucket_among(cx, &self.latest, buckets)?;
                let following = match self.entries.as_slice().first() {
                    Some((key, _)) if is_linked || chains.bucket_among(cx, key, buckets)? == bucket => {
                        Some(key.clone())
                    }
                    _ => None,
                };
                Place { following, bucket: if is_linked { buckets } else { bucket + 1 } }
            }
        };
        if has_begun {
            let [now, before] = [chains.key_after(cx, &self.latest)?, place.following.clone()].map(Value::from);
            if chains.get(cx, &self.latest)?.is_none() || !now.equals(cx, &before)? {
                return Err(grown_while_read(cx));
            }
        }
        let key = place.following.take().or_else(|| chains.first_key(&mut place.bucket, buckets));
        let Some(key) = key else {
            (self.keyed, self.entries) = (Keyed::new(self.keyed.role, &Layout::Plain), Vec::new().into_iter());
            return Ok(None);
        };
        place.following = chains.key_after(cx, &key)?;
        let value = chains.get(cx, &key)?.ok_or_else(|| grown_while_read(cx))?;
        // It has now begun, if it had not.
        self.entries.next();
        self.place = Some(place);
        Ok(Some((key, value)))
    }
}

impl<F: Fn(Entry) -> Value + Send + 'static> Pull for Walk<F> {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        let entry = match chains(&self.keyed) {
            Some(chains) if chains.version() == self.start.version => self.entries.next(),
            None if !self.keyed.is_mutable() => return Ok(self.entries.next().map(&self.element)),
            None if self.keyed.len() == self.start.len => self.entries.next(),
            _ => self.after_change(cx)?,
        };
        Ok(entry.inspect(|(key, _)| self.latest = key.clone()).map(&self.element))
    }

    fn trace(&self, graph: &mut Graph) {
        let following = self.place.as_ref().and_then(|place| place.following.as_ref());
        [&self.holder, &self.latest].into_iter().chain(following).for_each(|value| value.trace(graph));
        Trace::trace(&self.keyed, graph);
        self.entries.trace(graph);
    }
}
