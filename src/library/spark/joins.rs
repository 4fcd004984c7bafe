//! Operations that match the keys of several RDDs of pairs.

use super::scala;
use crate::library::Members;

/// The three forms of an operation: with the default partitioner, a number of partitions, or a partitioner.
macro_rules! placed {
    (
        $name:literal $types:literal ($params:literal) -> $value:literal,
        others: $others:literal, default: $default:expr, body: $body:literal,
        $summary:literal, $example:literal => $shown:literal
    ) => {
        Members {
            of: "RDD[(K, V)]",
            list: &[
                scala(
                    placed!(@def $name $types $params "" $value, $name, "(", $others, ", ", $default, ")"),
                    $summary,
                    placed!(@example $name, $example, ").collect().sortBy(_._1).head", $shown),
                ),
                scala(
                    placed!(@def $name $types $params ", numPartitions: Int" $value,
                        $name, "(", $others, ", new HashPartitioner(numPartitions))"),
                    concat!("`", $name, "`, into this many partitions."),
                    placed!(@example $name, $example, ", 3).getNumPartitions", "3"),
                ),
                scala(
                    placed!(@def $name $types $params ", partitioner: Partitioner" $value, $body),
                    concat!("`", $name, "`, placed by a partitioner."),
                    placed!(@example $name, $example, ", new org.apache.spark.HashPartitioner(3)).getNumPartitions", "3"),
                ),
            ],
            lacking: "",
        }
    };
    ($name:literal $types:literal ($params:literal) -> $value:literal, others: $others:literal, body: $($rest:tt)*) => {
        placed!(
            $name $types ($params) -> $value,
            others: $others, default: concat!("Partitioner.defaultPartitioner(this, ", $others, ")"), body: $($rest)*
        )
    };
    (@def $name:literal $types:literal $params:literal $last:literal $value:literal, $($body:expr),*) => {
        concat!("def ", $name, $types, "(", $params, $last, "): RDD[(K, ", $value, ")] = ", $($body),*)
    };
    (@example $name:literal, $arguments:literal, $rest:literal, $shown:literal) => {
        (concat!(r#"val ages = sc.parallelize(Seq("ann" -> 31, "bo" -> 4)); "#,
            r#"val pets = sc.parallelize(Seq("bo" -> "cat", "cy" -> "dog")); ages."#, $name, "(", $arguments, $rest), $shown)
    };
}

pub const JOIN: Members = placed! {
    "join" "[W]" ("other: RDD[(K, W)]") -> "(V, W)",
    others: "other", body: "joined[(V, W)](other, partitioner, false, false)",
    "A pair for each two values, one from each side, that have the same key.", "pets" => "(bo,(4,cat))"
};

pub const LEFT_OUTER_JOIN: Members = placed! {
    "leftOuterJoin" "[W]" ("other: RDD[(K, W)]") -> "(V, Option[W])",
    others: "other", body: "joined[(V, Option[W])](other, partitioner, true, false)",
    "`join`, and also the pairs of this RDD that match nothing.", "pets" => "(ann,(31,None))"
};

pub const RIGHT_OUTER_JOIN: Members = placed! {
    "rightOuterJoin" "[W]" ("other: RDD[(K, W)]") -> "(Option[V], W)",
    others: "other", body: "joined[(Option[V], W)](other, partitioner, false, true)",
    "`join`, and also the pairs of the other RDD that match nothing.", "pets" => "(bo,(Some(4),cat))"
};

pub const FULL_OUTER_JOIN: Members = placed! {
    "fullOuterJoin" "[W]" ("other: RDD[(K, W)]") -> "(Option[V], Option[W])",
    others: "other", body: "joined[(Option[V], Option[W])](other, partitioner, true, true)",
    "`join`, and also the pairs of either side that match nothing.", "pets" => "(ann,(Some(31),None))"
};

pub const SUBTRACT_BY_KEY: Members = placed! {
    "subtractByKey" "[W]" ("other: RDD[(K, W)]") -> "V",
    others: "other", default: "ownPartitioner", body: "subtracted(other, partitioner)",
    "The pairs whose keys the other RDD lacks.", "pets" => "(ann,31)"
};

pub const COGROUP_TWO: Members = placed! {
    "cogroup" "[W]" ("other: RDD[(K, W)]") -> "(Iterable[V], Iterable[W])",
    others: "other", body: "cogrouped[(Iterable[V], Iterable[W])](partitioner, other)",
    "For each key of either RDD, its values in each.", "pets" => "(ann,(Seq(31),Seq()))"
};

pub const COGROUP_THREE: Members = placed! {
    "cogroup" "[W1, W2]" ("other1: RDD[(K, W1)], other2: RDD[(K, W2)]") -> "(Iterable[V], Iterable[W1], Iterable[W2])",
    others: "other1, other2", body: "cogrouped[(Iterable[V], Iterable[W1], Iterable[W2])](partitioner, other1, other2)",
    "`cogroup` of three RDDs.", "pets, ages" => "(ann,(Seq(31),Seq(),Seq(31)))"
};

pub const COGROUP_FOUR: Members = placed! {
    "cogroup" "[W1, W2, W3]" ("other1: RDD[(K, W1)], other2: RDD[(K, W2)], other3: RDD[(K, W3)]")
        -> "(Iterable[V], Iterable[W1], Iterable[W2], Iterable[W3])",
    others: "other1, other2, other3",
    body: "cogrouped[(Iterable[V], Iterable[W1], Iterable[W2], Iterable[W3])](partitioner, other1, other2, other3)",
    "`cogroup` of four RDDs.", "pets, ages, pets" => "(ann,(Seq(31),Seq(),Seq(31),Seq()))"
};

pub const GROUP_WITH: Members = Members {
    of: "RDD[(K, V)]",
    list: &[
        scala(
            "def groupWith[W](other: RDD[(K, W)]): RDD[(K, (Iterable[V], Iterable[W]))] = cogroup(other)",
            "`cogroup`.",
            placed!(@example "groupWith", "pets", ").count()", "3"),
        ),
        scala(
            "def groupWith[W1, W2](other1: RDD[(K, W1)], other2: RDD[(K, W2)])
              : RDD[(K, (Iterable[V], Iterable[W1], Iterable[W2]))] = cogroup(other1, other2)",
            "`cogroup` of three RDDs.",
            placed!(@example "groupWith", "pets, ages", ").count()", "3"),
        ),
        scala(
            "def groupWith[W1, W2, W3](other1: RDD[(K, W1)], other2: RDD[(K, W2)], other3: RDD[(K, W3)])
              : RDD[(K, (Iterable[V], Iterable[W1], Iterable[W2], Iterable[W3]))] = cogroup(other1, other2, other3)",
            "`cogroup` of four RDDs.",
            placed!(@example "groupWith", "pets, ages, pets", ").count()", "3"),
        ),
    ],
    lacking: "",
};
