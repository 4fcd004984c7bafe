//! The merge sort that Scala gives a short array of primitives, with its comparisons in its order.

use super::{Order, SHORT};
use crate::runtime::Result;

pub fn sort(items: &mut [u32], spare: &mut Vec<u32>, order: &mut impl Order) -> Result<()> {
    if items.len() < SHORT {
        return insertion_sort(items, order);
    }
    let middle = items.len() / 2;
    sort(&mut items[..middle], spare, order)?;
    sort(&mut items[middle..], spare, order)?;
    if !order.is_greater(items[middle - 1], items[middle])? {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let from_right = right < items.len() && order.is_less(items[right], spare[left])?;
        items[left + right - middle] = if from_right { items[right] } else { spare[left] };
        if from_right { right += 1 } else { left += 1 }
    }
    Ok(())
}

pub fn insertion_sort(items: &mut [u32], order: &mut impl Order) -> Result<()> {
    if items.len() > 1 && order.is_greater(items[0], items[1])? {
        items.swap(0, 1);
    }
    for next in 2..items.len() {
        if order.is_less(items[next], items[next - 1])? {
            let (mut low, mut high) = (0, next - 1);
            while high - low > 1 {
                let middle = low.midpoint(high);
                if order.is_less(items[next], items[middle])? { high = middle } else { low = middle }
            }
            let place = low + usize::from(!order.is_less(items[next], items[low])?);
            items[place..=next].rotate_right(1);
        }
    }
    Ok(())
}
