//! Keys that are `==` but not `equals`: `0.0` and `-0.0`, `1` and `1L`. Spark keeps them apart, except while a map task
//! combines the records for one reducer.

use hashbrown::HashMap;

use crate::runtime::{Column, Context, Kind, Result, Rows, Shape, Value};

/// Whether two of these distinct keys could be twins.
pub fn may_occur(keys: Column) -> bool {
    match keys.shape() {
        Shape::Scalar(Kind::Float | Kind::Double) => keys.iter().any(|key| is_negative_zero(&key)),
        Shape::Value => {
            let mut numbers = keys.iter().filter(|key| key.kind().is_primitive()).peekable();
            let first = numbers.peek().map(|key| key.kind());
            numbers.any(|key| Some(key.kind()) != first || is_negative_zero(&key))
        }
        _ => false,
    }
}

/// Merges the combiners of twins that have the same target, and gives the pairs and the targets that are left.
pub fn unite(cx: &mut Context, pairs: &Rows, targets: &[u32], merge: &Value) -> Result<(Rows, Vec<u32>)> {
    let (mut kept, mut kept_targets) = (Vec::<(Value, Value)>::new(), Vec::new());
    let mut places: HashMap<(u32, i32), Vec<usize>> = HashMap::new();
    'pairs: for (pair, &target) in pairs.iter().zip(targets) {
        let (key, combiner): (&Value, &Value) = pair.get(cx)?;
        let candidates = places.entry((target, key.hash(cx)?)).or_default();
        for &place in candidates.iter() {
            if kept[place].0.equals(cx, key)? {
                kept[place].1 = merge.apply(cx, [&kept[place].1, combiner])?;
                continue 'pairs;
            }
        }
        candidates.push(kept.len());
        kept.push((key.clone(), combiner.clone()));
        kept_targets.push(target);
    }
    Ok((Rows::from_values(&kept.into_iter().map(Value::from).collect::<Vec<_>>()), kept_targets))
}

fn is_negative_zero(key: &Value) -> bool {
    key.same(&(-0.0_f64).into()) || key.same(&(-0.0_f32).into())
}
