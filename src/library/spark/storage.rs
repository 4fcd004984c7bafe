//! `StorageLevel`, and what is stored.

use super::scala;
use crate::engine::{Engine, size_text};
use crate::events::StorageLevel;
use crate::library::Body::Scala;
use crate::library::{Members, Runtime, Type, is, member};
use crate::runtime::exception::ILLEGAL_ARGUMENT;
use crate::runtime::{Context, Native, Result, Shipping, Value};
use crate::{members, rust};

pub const TYPE: Type = Type::new(
    "org.apache.spark.storage",
    "final class StorageLevel extends Serializable",
    "Where and how `persist` keeps partitions.",
    Runtime::Test(is::<StorageLevel>),
);

impl Native for StorageLevel {
    fn class_name(&self) -> &str {
        "org.apache.spark.storage.StorageLevel"
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        let flags = [self.disk, self.memory, self.off_heap, self.deserialized];
        let words = ["disk, ", "memory, ", "offheap, ", "deserialized, "].into_iter().zip(flags);
        let words: String = words.filter_map(|(word, set)| set.then_some(word)).collect();
        Ok(Some(format!("StorageLevel({words}{} replicas)", self.replication)))
    }

    fn equals(&self, _: &mut Context, other: &Value) -> Result<bool> {
        Ok(other.as_native() == Some(self))
    }

    fn hash(&self, _: &mut Context) -> Result<Option<i32>> {
        let flags = [self.disk, self.memory, self.off_heap, self.deserialized];
        Ok(Some(flags.into_iter().fold(0, |bits, set| bits * 2 + i32::from(set)) * 41 + i32::from(self.replication)))
    }

    fn is_interned(&self) -> bool {
        true
    }
}

/// The level that one of Spark's constants names.
fn named(name: &str) -> Option<StorageLevel> {
    let (place, replication) = match name.rsplit_once('_') {
        Some((place @ "DISK_ONLY", "3")) => (place, 3),
        Some((place, "2")) if place.contains("DISK") || place.contains("MEMORY") => (place, 2),
        _ => (name, 1),
    };
    let level = match place {
        "NONE" => StorageLevel::NONE,
        "DISK_ONLY" => StorageLevel { disk: true, ..StorageLevel::NONE },
        "MEMORY_ONLY" => StorageLevel::MEMORY_ONLY,
        "MEMORY_ONLY_SER" => StorageLevel { deserialized: false, ..StorageLevel::MEMORY_ONLY },
        "MEMORY_AND_DISK" => StorageLevel::MEMORY_AND_DISK,
        "MEMORY_AND_DISK_SER" => StorageLevel { deserialized: false, ..StorageLevel::MEMORY_AND_DISK },
        "OFF_HEAP" => StorageLevel { off_heap: true, deserialized: false, ..StorageLevel::MEMORY_AND_DISK },
        _ => return None,
    };
    Some(StorageLevel { replication, ..level })
}

macro_rules! level {
    ($name:literal, $summary:literal, $shown:literal) => {
        scala(
            concat!("def ", $name, ": StorageLevel = StorageLevel.fromString(\"", $name, "\")"),
            $summary,
            (concat!("org.apache.spark.storage.StorageLevel.", $name), concat!("StorageLevel(", $shown, " replicas)")),
        )
    };
}

pub const COMPANION: Members = Members {
    of: "object StorageLevel",
    list: &[
        level!("NONE", "Nothing is kept.", "1"),
        level!("MEMORY_ONLY", "What `cache` uses. A partition that does not fit is not kept.", "memory, deserialized, 1"),
        level!("MEMORY_ONLY_2", "`MEMORY_ONLY` on two executors.", "memory, deserialized, 2"),
        level!("MEMORY_ONLY_SER", "`MEMORY_ONLY`, serialised.", "memory, 1"),
        level!("MEMORY_ONLY_SER_2", "`MEMORY_ONLY_SER` on two executors.", "memory, 2"),
        level!("MEMORY_AND_DISK", "In memory, or on disk if it does not fit.", "disk, memory, deserialized, 1"),
        level!("MEMORY_AND_DISK_2", "`MEMORY_AND_DISK` on two executors.", "disk, memory, deserialized, 2"),
        level!("MEMORY_AND_DISK_SER", "`MEMORY_AND_DISK`, serialised.", "disk, memory, 1"),
        level!("MEMORY_AND_DISK_SER_2", "`MEMORY_AND_DISK_SER` on two executors.", "disk, memory, 2"),
        level!("DISK_ONLY", "On disk.", "disk, 1"),
        level!("DISK_ONLY_2", "`DISK_ONLY` on two executors.", "disk, 2"),
        level!("DISK_ONLY_3", "`DISK_ONLY` on three executors.", "disk, 3"),
        level!("OFF_HEAP", "`MEMORY_AND_DISK_SER`, outside the JVM's heap.", "disk, memory, offheap, 1"),
        member(
            "def fromString(s: String): StorageLevel",
            "The level of this name.",
            (r#"org.apache.spark.storage.StorageLevel.fromString("DISK_ONLY").useDisk"#, "true"),
            rust!(|cx, name: &str| {
                named(name).ok_or_else(|| ILLEGAL_ARGUMENT.throw(cx, format!("Invalid StorageLevel: {name}")))?
            }),
        ),
        member(
            "def apply(useDisk: Boolean, useMemory: Boolean, useOffHeap: Boolean, deserialized: Boolean, replication: Int)
              : StorageLevel",
            "A level from its parts.",
            ("org.apache.spark.storage.StorageLevel(true, false, false, false, 4)", "StorageLevel(disk, 4 replicas)"),
            rust!(|cx, disk: bool, memory: bool, off_heap: bool, deserialized: bool, replication: i32| {
                let replication = u8::try_from(replication).ok().filter(|&copies| copies < 40);
                let replication =
                    replication.ok_or_else(|| ILLEGAL_ARGUMENT.throw(cx, "Replication must be from 0 to 39"))?;
                StorageLevel { disk, memory, off_heap, deserialized, replication }
            }),
        ),
        scala(
            "def apply(useDisk: Boolean, useMemory: Boolean, deserialized: Boolean, replication: Int = 1): StorageLevel =
              StorageLevel(useDisk, useMemory, false, deserialized, replication)",
            "A level on the heap, from its parts.",
            ("org.apache.spark.storage.StorageLevel(true, false, false)", "StorageLevel(disk, 1 replicas)"),
        ),
    ],
    lacking: "",
};

macro_rules! part {
    ($name:literal, $type:literal, $summary:literal, $shown:literal, |$level:ident| $read:expr) => {
        member(
            concat!("def ", $name, ": ", $type),
            $summary,
            (concat!("org.apache.spark.storage.StorageLevel.MEMORY_ONLY.", $name), $shown),
            rust!(|cx, $level: &StorageLevel| $read),
        )
    };
}

pub const MEMBERS: Members = Members {
    of: "StorageLevel",
    list: &[
        part!("useDisk", "Boolean", "Whether it uses the disk.", "false", |it| it.disk),
        part!("useMemory", "Boolean", "Whether it uses memory.", "true", |it| it.memory),
        part!("useOffHeap", "Boolean", "Whether it uses memory outside the JVM's heap.", "false", |it| it.off_heap),
        part!("deserialized", "Boolean", "Whether it keeps objects, not bytes.", "true", |it| it.deserialized),
        part!("replication", "Int", "On how many executors it keeps each partition.", "1", |it| i32::from(
            it.replication
        )),
        part!("isValid", "Boolean", "Whether it keeps anything.", "true", |it| it.stores() && it.replication > 0),
        part!("description", "String", "The level in words.", "Memory Deserialized 1x Replicated", |it| it
            .description()),
    ],
    lacking: "toInt",
};

pub const INFO_TYPE: Type = Type::new(
    "org.apache.spark.storage",
    "final class RDDInfo",
    "How much of a persisted RDD was cached when this was asked for.",
    Runtime::Test(is::<Info>),
);

struct Info {
    id: usize,
    name: String,
    level: StorageLevel,
    partitions: usize,
    /// As [`Rdd::cached_size`](crate::engine::Rdd::cached_size) gives it.
    cached: (usize, usize, usize),
}

/// Of the RDDs that have a partition in the cache.
pub fn infos(cx: &Context) -> Result<Value> {
    let infos = Engine::of(cx)?.persisted().into_iter().map(|rdd| Info {
        id: rdd.number,
        name: rdd.name().unwrap_or_else(|| rdd.class.into()),
        level: rdd.level(),
        partitions: rdd.known_partitions(),
        cached: rdd.cached_size(),
    });
    Ok(Value::array(infos.filter(|info| info.cached.0 > 0).map(Value::from).collect()))
}

impl Native for Info {
    fn class_name(&self) -> &str {
        "org.apache.spark.storage.RDDInfo"
    }

    fn shipping(&self) -> Shipping {
        Shipping::Refused
    }

    fn show(&self, cx: &mut Context) -> Result<Option<String>> {
        let Info { id, name, level, partitions, cached: (cached, memory, disk) } = self;
        let (level, [memory, disk]) = (Value::from(*level).to_text(cx)?, [*memory, *disk].map(size_text));
        Ok(Some(format!(
            "RDD \"{name}\" ({id}) StorageLevel: {level}; CachedPartitions: {cached}; TotalPartitions: {partitions}; \
             MemorySize: {memory}; DiskSize: {disk}"
        )))
    }
}

macro_rules! of_cached {
    ($call:literal) => {
        concat!(r#"val six = sc.range(0, 6, 1, 2).setName("six").cache(); six.first(); val info = sc.getRDDStorageInfo.last; info."#, $call)
    };
}

pub const INFO: Members = Members {
    of: "RDDInfo",
    list: members! {
        "def id: Int" => rust!(|cx, info: &Info| info.id as i32), "The RDD's id.", of_cached!("id == six.id") => "true";
        "def name: String" => rust!(|cx, info: &Info| info.name.as_str()), "Its name, or else its class.", of_cached!("name") => "six";
        "def storageLevel: StorageLevel" => rust!(|cx, info: &Info| info.level),
            "How it is kept.", of_cached!("storageLevel.useDisk") => "false";
        "def numPartitions: Int" => rust!(|cx, info: &Info| info.partitions as i32),
            "How many partitions it has.", of_cached!("numPartitions") => "2";
        "def numCachedPartitions: Int" => rust!(|cx, info: &Info| info.cached.0 as i32),
            "How many of them are cached.", of_cached!("numCachedPartitions") => "1";
        "def isCached: Boolean = true" => Scala, "Whether any is.", of_cached!("isCached") => "true";
        "def memSize: Long" => rust!(|cx, info: &Info| info.cached.1 as i64),
            "The bytes that they take in sprk's memory.", of_cached!("memSize > 0") => "true";
        "def diskSize: Long" => rust!(|cx, info: &Info| info.cached.2 as i64),
            "The bytes that they take on disk.", of_cached!("diskSize") => "0";
    },
    lacking: "callSite isBarrier parentIds scope",
};
