//! The steps of 32-bit MurmurHash3, from which Scala builds the hashes of tuples and collections.

#[inline]
pub fn mix(hash: i32, data: i32) -> i32 {
    mix_last(hash, data).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64_u32 as i32)
}

#[inline]
pub fn mix_last(hash: i32, data: i32) -> i32 {
    hash ^ data.wrapping_mul(0xcc9e_2d51_u32 as i32).rotate_left(15).wrapping_mul(0x1b87_3593)
}

#[inline]
pub fn finalize(hash: i32, length: i32) -> i32 {
    avalanche(hash ^ length)
}

#[inline]
pub fn avalanche(hash: i32) -> i32 {
    let mut hash = hash as u32;
    hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
    hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
    (hash ^ hash >> 16) as i32
}

/// The hash of a tuple or a case class, from that of its name and the `##` of each field.
#[inline]
pub fn product<E>(name: i32, fields: impl ExactSizeIterator<Item = Result<i32, E>>) -> Result<i32, E> {
    let arity = fields.len() as i32;
    if arity == 0 {
        return Ok(name);
    }
    let mut hash = mix(0xcafe_babe_u32 as i32, name);
    for field in fields {
        hash = mix(hash, field?);
    }
    Ok(finalize(hash, arity))
}
