//! What a program can learn of an object's identity: `eq`, and the hash that `Object` gives it.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::collections::{Buffer, Face, Keyed, Layout, Sequence, is_iterable};
use super::equality::fold;
use super::exception::REFUSAL;
use super::heap::{LAST_GENERATION, UNHASHED};
use super::{Context, Kind, Result, RustFn, Stream, Value, View, murmur};
use crate::rust_fn;

/// What cannot change is shared when it is sent, until the program has code that could tell.
#[derive(Default)]
pub struct Identities {
    are_seen: AtomicBool,
    were_shared: AtomicBool,
}

impl Identities {
    pub fn reveal(&self) {
        self.are_seen.store(true, Relaxed);
    }

    /// Whether what is sent now gets a copy of everything that [has an identity alone](has_only_identity).
    pub(super) fn need_copies(&self) -> bool {
        let are_seen = self.are_seen.load(Relaxed);
        if !are_seen && !self.were_shared.load(Relaxed) {
            self.were_shared.store(true, Relaxed);
        }
        are_seen
    }
}

/// Whether only `eq` and `identityHashCode` tell its copy from it. Singletons and empty collections arrive as themselves.
pub(super) fn has_only_identity(value: &Value) -> bool {
    match value.view() {
        View::Instance(it) => !it.class().singleton && !it.class().is_tuple() && it.class().case_fields().is_some(),
        _ if let Some(it) = value.as_native::<Sequence>() => !it.is_empty(),
        _ => value.as_native::<Keyed>().is_some_and(|it| !it.is_empty() && !it.is_mutable()),
    }
}

/// These are often no objects here, so whether equal ones would be one object on the JVM is not known.
fn lacks_identity(value: &Value) -> bool {
    value.as_str().is_some() || value.is_some() || value.as_tuple().is_some()
}

/// The JVM keeps one box for each small whole number, and makes a new one for any other each time.
fn is_boxed_anew(value: &Value) -> bool {
    match value.kind() {
        Kind::Float | Kind::Double => true,
        Kind::Char | Kind::Short | Kind::Int | Kind::Long => i8::try_from(value.bits as i64).is_err(),
        _ => false,
    }
}

/// `eq` for values that may be shared where the JVM has copies.
pub const SAME_IF_KNOWN: RustFn = rust_fn!(|cx, a: &Value, b: &Value| {
    if lacks_identity(a) && a.equals(cx, b)? || is_boxed_anew(a) && a.same(b) {
        let lack = "sprk does not support `eq` on equal strings, options, tuples or numbers, which have no identity here; use `==`";
        return Err(REFUSAL.throw(cx, lack));
    }
    let were_shared = &cx.shared().identities.were_shared;
    if a.same(b) && were_shared.load(Relaxed) && has_only_identity(a) && were_shared.swap(false, Relaxed) {
        let doubt = "`eq` may be true of a result that was collected before this entry, where Spark has a copy";
        cx.print(Stream::Err, &format!("warning: {doubt}; collect it again to compare it\n"))?;
    }
    a.same(b) || is_one_on_jvm(cx, a, b)?
});

/// For two objects, which the library may have made where Scala's hands out one.
fn is_one_on_jvm(cx: &mut Context, a: &Value, b: &Value) -> Result<bool> {
    let Some(native) = a.as_dyn().filter(|_| b.as_dyn().is_some()) else { return Ok(false) };
    if let (Some(a), Some(b)) = (a.as_native::<Sequence>(), b.as_native::<Sequence>()) {
        return Ok(a.is_same_place(b));
    }
    if let (Some(a), Some(b)) = (a.as_native::<Keyed>(), b.as_native::<Keyed>()) {
        let is_shared = |it: &Keyed| it.is_empty() && it.default.is_none() && matches!(it.layout(), Layout::Plain);
        return Ok(is_shared(a) && is_shared(b) && !a.is_mutable() && a.role == b.role && a.face == Face::Scala);
    }
    let is_collection = is_iterable(a) || a.as_native::<Keyed>().is_some() || a.as_native::<Buffer>().is_some();
    if is_collection || native.structure().is_some_and(|it| it.mutable) || !a.java_equals(cx, b)? {
        return Ok(false);
    }
    if native.is_interned() {
        return Ok(true);
    }
    Err(REFUSAL.throw(cx, format!("sprk does not support `eq` on equal values of `{}`; use `==`", native.class_name())))
}

/// `System.identityHashCode`.
pub const HASH_IF_KNOWN: RustFn = rust_fn!(|cx, value: &Value| {
    if lacks_identity(value) || value.kind().is_primitive() {
        let what = "`identityHashCode` of a string, an option, a tuple or a number";
        return Err(REFUSAL.throw(cx, format!("sprk does not support {what}, which has no identity here")));
    }
    value.identity_hash()
});

const SHARDS: usize = 64;

/// How many of the objects that have lain at each address were hashed.
static GENERATIONS: LazyLock<[Mutex<HashMap<usize, u32>>; SHARDS]> =
    LazyLock::new(|| std::array::from_fn(|_| Mutex::default()));

impl Value {
    /// The address alone will not do: the next object gets that of the last one freed.
    pub fn identity_hash(&self) -> i32 {
        let place = murmur::avalanche(fold(self.bits));
        let Some(address) = self.identity() else { return place & i32::MAX };
        // SAFETY: a value with an identity is on the heap.
        let header = unsafe { self.header() };
        let generation = match header.generation() {
            known if known != UNHASHED && known < LAST_GENERATION => known.into(),
            _ => {
                let mut shard = GENERATIONS[place as usize % SHARDS].lock();
                let latest = shard.entry(address).or_default();
                let next = latest.wrapping_add(1).max(1);
                if header.set_generation(next.min(LAST_GENERATION.into()) as u8) {
                    *latest = next;
                }
                *latest
            }
        };
        murmur::avalanche(place.wrapping_add(generation as i32)) & i32::MAX
    }
}
