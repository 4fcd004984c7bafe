//! The few kinds of source that the stages are made of. As for [`pull_with`], each function gets what is `held` to work on.

use crate::runtime::{Context, Graph, Pull, Result, Trace, Value, pull_fn, pull_with};

pub type Source = Box<dyn Pull>;

/// A source that can always tell whether it has more.
pub struct Peeking {
    source: Source,
    peeked: Option<Value>,
}

impl Peeking {
    pub fn new(source: Source) -> Peeking {
        Peeking { source, peeked: None }
    }

    #[inline]
    pub fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        // A long chain of steps is a deep recursion.
        cx.poll()?;
        self.peeked.take().map_or_else(|| self.source.next(cx), |peeked| Ok(Some(peeked)))
    }

    pub fn has_next(&mut self, cx: &mut Context) -> Result<bool> {
        cx.poll()?;
        if self.peeked.is_none() {
            match self.source.has_next(cx)? {
                Some(known) => return Ok(known),
                None => self.peeked = self.source.next(cx)?,
            }
        }
        Ok(self.peeked.is_some())
    }
}

/// It does not know its size.
impl Pull for Peeking {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        Peeking::next(self, cx)
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        Peeking::has_next(self, cx).map(Some)
    }
}

impl Trace for Peeking {
    fn trace(&self, graph: &mut Graph) {
        self.source.trace(graph);
        self.peeked.trace(graph);
    }
}

/// `hasNext` does not run the function.
pub fn mapped<S: Trace + Send + 'static>(
    source: Source,
    held: S,
    f: impl FnMut(&mut Context, &mut S, Value) -> Result<Value> + Send + 'static,
) -> Source {
    struct Mapped<S, F> {
        size: Option<usize>,
        source: Peeking,
        held: S,
        f: F,
    }
    impl<S: Trace + Send, F: FnMut(&mut Context, &mut S, Value) -> Result<Value> + Send> Pull for Mapped<S, F> {
        fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
            self.source.next(cx)?.map(|element| (self.f)(cx, &mut self.held, element)).transpose()
        }

        fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
            self.source.has_next(cx).map(Some)
        }

        fn known_size(&self) -> Option<usize> {
            self.size
        }

        fn trace(&self, graph: &mut Graph) {
            Trace::trace(&self.source, graph);
            self.held.trace(graph);
        }
    }
    Box::new(Mapped { size: source.known_size(), source: Peeking::new(source), held, f })
}

/// Endless, and `hasNext` computes nothing.
pub fn generated<S: Trace + Send + 'static>(
    held: S,
    mut next: impl FnMut(&mut Context, &mut S) -> Result<Value> + Send + 'static,
) -> Source {
    mapped(pull_fn(|_| Ok(Some(Value::UNIT))), held, move |cx, held, _| next(cx, held))
}

/// What the function gives for each element, where it gives anything.
pub fn sifted<S: Trace + Send + 'static>(
    source: Source,
    held: S,
    mut f: impl FnMut(&mut Context, &mut S, Value) -> Result<Option<Value>> + Send + 'static,
) -> Source {
    pull_with((source, held), move |cx, (source, held)| {
        while let Some(element) = source.next(cx)? {
            cx.poll()?;
            if let Some(result) = f(cx, held, element)? {
                return Ok(Some(result));
            }
        }
        Ok(None)
    })
}

/// The elements of each collection that `next` gives, until it gives none.
pub fn chained<S: Trace + Send + 'static>(
    held: S,
    next: impl FnMut(&mut Context, &mut S) -> Result<Option<Value>> + Send + 'static,
) -> Source {
    struct Chained<S, F> {
        current: Option<Peeking>,
        held: S,
        next: F,
    }
    impl<S, F: FnMut(&mut Context, &mut S) -> Result<Option<Value>>> Chained<S, F> {
        fn advance(&mut self, cx: &mut Context) -> Result<bool> {
            let collection = (self.next)(cx, &mut self.held)?;
            self.current = collection.map(|collection| collection.iterate(cx)).transpose()?.map(Peeking::new);
            Ok(self.current.is_some())
        }
    }
    impl<S: Trace + Send, F: FnMut(&mut Context, &mut S) -> Result<Option<Value>> + Send> Pull for Chained<S, F> {
        fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
            loop {
                let next = self.current.as_mut().map_or(Ok(None), |current| current.next(cx))?;
                if next.is_some() || !self.advance(cx)? {
                    return Ok(next);
                }
            }
        }

        fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
            loop {
                let more = self.current.as_mut().map_or(Ok(false), |current| current.has_next(cx))?;
                if more || !self.advance(cx)? {
                    return Ok(Some(more));
                }
            }
        }

        fn trace(&self, graph: &mut Graph) {
            self.current.trace(graph);
            self.held.trace(graph);
        }
    }
    Box::new(Chained { current: None, held, next })
}

/// Skips some elements when it is first read, then gives at most so many.
pub fn sliced(source: Source, skip: usize, most: usize) -> Source {
    struct Window {
        size: Option<usize>,
        source: Peeking,
        skip: usize,
        left: usize,
    }
    impl Window {
        fn is_open(&mut self, cx: &mut Context) -> Result<bool> {
            while self.left > 0 && self.skip > 0 {
                self.skip = if self.source.next(cx)?.is_some() { self.skip - 1 } else { 0 };
            }
            Ok(self.left > 0)
        }
    }
    impl Pull for Window {
        fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
            if !self.is_open(cx)? {
                return Ok(None);
            }
            self.left -= 1;
            self.source.next(cx)
        }

        fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
            Ok(Some(self.is_open(cx)? && self.source.has_next(cx)?))
        }

        fn known_size(&self) -> Option<usize> {
            self.size
        }

        fn trace(&self, graph: &mut Graph) {
            Trace::trace(&self.source, graph);
        }
    }
    let size = source.known_size().map(|size| size.saturating_sub(skip).min(most));
    Box::new(Window { size, source: Peeking::new(source), skip, left: size.unwrap_or(most) })
}

/// Pairs, as many as the shorter has.
pub fn zipped(first: Source, second: Source) -> Source {
    struct Zipped(Option<usize>, (Peeking, Peeking));
    impl Pull for Zipped {
        fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
            if self.has_next(cx)? == Some(false) {
                return Ok(None);
            }
            let (first, second) = &mut self.1;
            Ok(first.next(cx)?.zip(second.next(cx)?).map(Value::from))
        }

        fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
            let (first, second) = &mut self.1;
            Ok(Some(first.has_next(cx)? && second.has_next(cx)?))
        }

        fn known_size(&self) -> Option<usize> {
            self.0
        }

        fn trace(&self, graph: &mut Graph) {
            self.1.trace(graph);
        }
    }
    let size = first.known_size().zip(second.known_size()).map(|(a, b)| a.min(b));
    Box::new(Zipped(size, (Peeking::new(first), Peeking::new(second))))
}
