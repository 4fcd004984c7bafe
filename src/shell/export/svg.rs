//! Lays a lineage out as SVG: stages from left to right, their RDDs from the top down, and each accumulator below the first
//! stage that adds to it.

use std::collections::HashMap;

use super::{ACCUMULATOR_FILL, Graph, KEPT_FILL, Stage, adds};
use crate::shell::text::{printable, width};

/// The size of a character of the monospaced font, and the spaces around boxes, in pixels.
const CHARACTER: usize = 8;
const LINE: usize = 18;
const PADDING: usize = 10;
const GAP: usize = 24;
const COLUMN_GAP: usize = 96;

#[derive(Clone, Copy)]
struct Frame {
    left: usize,
    top: usize,
    width: usize,
    height: usize,
}

impl Frame {
    fn around(label: &[String], left: usize, top: usize, width: usize) -> Frame {
        Frame { left, top, width, height: label.len() * LINE + 2 * PADDING }
    }

    fn right(self) -> usize {
        self.left + self.width
    }

    fn bottom(self) -> usize {
        self.top + self.height
    }

    fn middle(self) -> usize {
        self.top + self.height / 2
    }
}

pub fn write(graph: &Graph) -> String {
    let (mut stages, mut boxes) = (String::new(), String::new());
    let (mut frames, mut accumulators) = (HashMap::new(), HashMap::new());
    let (mut left, mut bottom) = (GAP, 0);
    for column in columns(graph) {
        let nodes = || column.iter().flat_map(|stage| &stage.rdds);
        let added = nodes().flat_map(|node| &node.adds).flat_map(|&index| &graph.accumulators[index]);
        let width =
            widest(nodes().flat_map(|node| &node.label).chain(added).chain(column.iter().map(|stage| &stage.title)));
        let mut top = GAP;
        let mut place = |label: &[String], fill: &str, top: &mut usize| {
            let frame = Frame::around(label, left + GAP, *top, width);
            boxes += &labelled(frame, label, fill);
            *top = frame.bottom() + GAP;
            frame
        };
        for stage in &column {
            let start = top;
            top += GAP + LINE;
            for node in &stage.rdds {
                frames.insert(node.id, place(&node.label, if node.kept { KEPT_FILL } else { "#fff" }, &mut top));
            }
            let frame = Frame { left, top: start, width: width + 2 * GAP, height: top - start };
            stages += &labelled(frame, std::slice::from_ref(&stage.title), "#f3f5f7");
            top += GAP;
            for &index in stage.rdds.iter().flat_map(|node| &node.adds) {
                accumulators
                    .entry(index)
                    .or_insert_with(|| place(&graph.accumulators[index], ACCUMULATOR_FILL, &mut top));
            }
        }
        (left, bottom) = (left + width + 2 * GAP + COLUMN_GAP, bottom.max(top));
    }

    let mut arrows = String::new();
    for edge in &graph.edges {
        let style = if edge.shuffle { r##"stroke="#0b7285" stroke-width="2.5""## } else { r##"stroke="#495057""## };
        arrows += &arrow(frames[&edge.parent], frames[&edge.child], style);
    }
    for (rdd, accumulator) in adds(graph) {
        arrows += &arrow(frames[&rdd], accumulators[&accumulator], r##"stroke="#9c36b5" stroke-dasharray="5 4""##);
    }
    let (width, height) = (left - COLUMN_GAP + GAP, bottom);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="monospace" font-size="13" text-anchor="middle">
<marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z" fill="#495057"/></marker>
<rect width="100%" height="100%" fill="#fff"/>
{stages}{arrows}{boxes}</svg>
"##
    )
}

/// Each stage stands just left of the nearest stage that reads it, so that few arrows have to cross a column.
fn columns(graph: &Graph) -> Vec<Vec<&Stage>> {
    let mut depths: HashMap<usize, usize> = HashMap::new();
    let mut columns: Vec<Vec<&Stage>> = Vec::new();
    for stage in graph.stages.iter().rev() {
        let read = graph.edges.iter().filter(|edge| stage.rdds.iter().any(|node| node.id == edge.parent));
        let depth = read.filter_map(|edge| Some(depths.get(&edge.child)? + 1)).max().unwrap_or(0);
        depths.extend(stage.rdds.iter().map(|node| (node.id, depth)));
        columns.resize(columns.len().max(depth + 1), Vec::new());
        columns[depth].insert(0, stage);
    }
    columns.reverse();
    columns
}

fn widest<'a>(lines: impl Iterator<Item = &'a String>) -> usize {
    lines.map(|line| width(line)).max().unwrap_or(0) * CHARACTER + 2 * PADDING
}

fn labelled(frame: Frame, label: &[String], fill: &str) -> String {
    let Frame { left, top, width, height } = frame;
    let mut text = format!(
        "<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" rx=\"6\" fill=\"{fill}\" stroke=\"#adb5bd\"/>\n"
    );
    for (index, line) in label.iter().enumerate() {
        let line = printable(line).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let line = line.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        let (x, y) = (left + width / 2, top + PADDING + (index + 1) * LINE - 5);
        let weight = if index == 0 { " font-weight=\"bold\"" } else { "" };
        text += &format!("<text x=\"{x}\" y=\"{y}\"{weight}>{line}</text>\n");
    }
    text
}

fn arrow(from: Frame, to: Frame, style: &str) -> String {
    let (start, end) = (from.middle(), to.middle());
    let path = if from.left != to.left {
        let (first, last) = if from.left < to.left { (from.right(), to.left) } else { (from.left, to.right()) };
        let bend = (first + last) / 2;
        format!("M{first} {start}C{bend} {start} {bend} {end} {last} {end}")
    } else if from.bottom() + GAP == to.top {
        format!("M{} {}V{}", from.left + from.width / 2, from.bottom(), to.top)
    } else {
        // It goes round the boxes in between.
        format!("M{0} {start}C{1} {start} {1} {end} {0} {end}", from.left, from.left - 2 * GAP)
    };
    format!("<path d=\"{path}\" fill=\"none\" {style} marker-end=\"url(#head)\"/>\n")
}
