//! Writes a lineage, with its stages and accumulators, as a picture for slides.

mod svg;

use std::path::Path;

use super::text::printable;

pub struct Graph {
    /// Each stage comes after those that it reads.
    pub stages: Vec<Stage>,
    pub edges: Vec<Edge>,
    /// The lines of each accumulator's label.
    pub accumulators: Vec<Vec<String>>,
}

pub struct Stage {
    pub title: String,
    /// Each RDD comes after its parents.
    pub rdds: Vec<Node>,
}

pub struct Node {
    pub id: usize,
    pub label: Vec<String>,
    /// Whether it is cached or checkpointed.
    pub kept: bool,
    /// Indexes into `Graph::accumulators`.
    pub adds: Vec<usize>,
}

pub struct Edge {
    pub parent: usize,
    pub child: usize,
    pub shuffle: bool,
}

const KEPT_FILL: &str = "#dcf3e0";
const ACCUMULATOR_FILL: &str = "#f6e3f6";

pub const EXTENSIONS: &str = ".svg, .dot or .mmd";

/// The writer for the format that the file's extension names.
pub fn writer(file: &Path) -> Option<fn(&Graph) -> String> {
    match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "svg" => Some(svg::write),
        "dot" | "gv" => Some(dot),
        "mmd" | "mermaid" => Some(mermaid),
        _ => None,
    }
}

fn dot(graph: &Graph) -> String {
    let quoted = |lines: &[String]| {
        let escape = |line: &String| printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join("\\n"))
    };
    let mut text = String::from("digraph lineage {\n  graph [fontname=Helvetica, style=rounded, color=gray];\n");
    text += "  node [fontname=Helvetica, shape=box, style=\"rounded,filled\", fillcolor=white];\n";
    for (index, stage) in graph.stages.iter().enumerate() {
        text += &format!("  subgraph cluster_{index} {{\n    label={};\n", quoted(std::slice::from_ref(&stage.title)));
        for node in &stage.rdds {
            let fill = if node.kept { format!(", fillcolor=\"{KEPT_FILL}\"") } else { String::new() };
            text += &format!("    rdd{} [label={}{fill}];\n", node.id, quoted(&node.label));
        }
        text += "  }\n";
    }
    for (index, label) in graph.accumulators.iter().enumerate() {
        text += &format!("  acc{index} [label={}, shape=ellipse, fillcolor=\"{ACCUMULATOR_FILL}\"];\n", quoted(label));
    }
    for Edge { parent, child, shuffle } in &graph.edges {
        text +=
            &format!("  rdd{parent} -> rdd{child}{};\n", if *shuffle { " [label=shuffle, penwidth=2]" } else { "" });
    }
    for (rdd, accumulator) in adds(graph) {
        text += &format!("  rdd{rdd} -> acc{accumulator} [label=adds, style=dashed];\n");
    }
    text + "}\n"
}

fn mermaid(graph: &Graph) -> String {
    let quoted = |lines: &[String]| {
        let entity = |c: char| if "\"#&<>`%\\".contains(c) { format!("#{};", u32::from(c)) } else { c.to_string() };
        let escape = |line: &String| printable(line).chars().map(entity).collect::<String>();
        format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join("<br>"))
    };
    let mut text = format!("flowchart TB\n  classDef kept fill:{KEPT_FILL}\n  classDef acc fill:{ACCUMULATOR_FILL}\n");
    for (index, stage) in graph.stages.iter().enumerate() {
        text += &format!("  subgraph stage{index} [{}]\n", quoted(std::slice::from_ref(&stage.title)));
        for node in &stage.rdds {
            text += &format!("    rdd{}[{}]{}\n", node.id, quoted(&node.label), if node.kept { ":::kept" } else { "" });
        }
        text += "  end\n";
    }
    for (index, label) in graph.accumulators.iter().enumerate() {
        text += &format!("  acc{index}([{}]):::acc\n", quoted(label));
    }
    for Edge { parent, child, shuffle } in &graph.edges {
        text += &format!("  rdd{parent} {} rdd{child}\n", if *shuffle { "==>|shuffle|" } else { "-->" });
    }
    for (rdd, accumulator) in adds(graph) {
        text += &format!("  rdd{rdd} -.->|adds| acc{accumulator}\n");
    }
    text
}

/// Each RDD's id with the index of an accumulator that it adds to.
fn adds(graph: &Graph) -> impl Iterator<Item = (usize, usize)> {
    let nodes = graph.stages.iter().flat_map(|stage| &stage.rdds);
    nodes.flat_map(|node| node.adds.iter().map(|&accumulator| (node.id, accumulator)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_every_format() {
        let label = vec!["<b>\"a\\\"&\n#".to_owned()];
        let rdds = vec![Node { id: 0, label: label.clone(), kept: false, adds: vec![0] }];
        let graph =
            Graph { stages: vec![Stage { title: "Stage 0".into(), rdds }], edges: vec![], accumulators: vec![label] };
        assert!(svg::write(&graph).contains(">&lt;b&gt;\"a\\\"&amp;␊#</text>"));
        assert!(dot(&graph).contains(r#"rdd0 [label="<b>\"a\\\"&amp;␊#"];"#));
        assert!(mermaid(&graph).contains("rdd0[\"#60;b#62;#34;a#92;#34;#38;␊#35;\"]"));
    }
}
