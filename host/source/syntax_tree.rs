//! A syntax tree as one list of nodes, which is quicker to walk many times than tree-sitter's own.

use std::ops::Range;

/// The nodes of a file in the order in which they start, so that a node's descendants follow it.
pub struct SyntaxTree {
    nodes: Vec<NodeData>,
}

struct NodeData {
    kind: u16,
    field: Option<u16>,
    is_named: bool,
    bytes: Range<usize>,
    first_line: u32,
    last_line: u32,
    /// The root has its own index here.
    parent: u32,
    /// The index after the node's last descendant.
    descendants_end: usize,
}

/// One node of a tree.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a SyntaxTree,
    pub index: usize,
}

/// The children of a node, or those of them that are left.
#[derive(Clone)]
pub struct Children<'a> {
    tree: &'a SyntaxTree,
    indices: Range<usize>,
}

impl SyntaxTree {
    /// Returns `None` if the tree has more than `max_depth` levels.
    pub fn new(tree: &tree_sitter::Tree, max_depth: usize) -> Option<Self> {
        let mut nodes = Vec::with_capacity(tree.root_node().descendant_count());
        let mut open_nodes = Vec::new();
        let mut cursor = tree.walk();
        while open_nodes.len() < max_depth {
            let node = cursor.node();
            let parent = open_nodes.last().copied().unwrap_or(0) as u32;
            open_nodes.push(nodes.len());
            nodes.push(NodeData {
                kind: node.kind_id(),
                field: cursor.field_id().map(u16::from),
                is_named: node.is_named(),
                bytes: node.byte_range(),
                first_line: node.start_position().row as u32 + 1,
                last_line: node.end_position().row as u32 + 1,
                parent,
                descendants_end: 0,
            });
            if cursor.goto_first_child() {
                continue;
            }
            loop {
                let finished = open_nodes.pop()?;
                nodes[finished].descendants_end = nodes.len();
                if cursor.goto_next_sibling() {
                    break;
                }
                if !cursor.goto_parent() {
                    return Some(Self { nodes });
                }
            }
        }
        None
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len()).map(|index| self.node(index))
    }

    pub fn node(&self, index: usize) -> Node<'_> {
        Node { tree: self, index }
    }

    pub fn nodes_starting_in(
        &self,
        bytes: &Range<usize>,
    ) -> impl Iterator<Item = Node<'_>> + use<'_> {
        let first_from = |offset| self.nodes.partition_point(|node| node.bytes.start < offset);
        (first_from(bytes.start)..first_from(bytes.end)).map(|index| self.node(index))
    }

    /// The smallest node that contains these bytes.
    pub fn node_around(&self, bytes: &Range<usize>) -> Node<'_> {
        let after = self.nodes.partition_point(|node| node.bytes.start <= bytes.start);
        let mut upwards =
            std::iter::successors(Some(self.node(after.saturating_sub(1))), |node| node.parent());
        upwards.find(|node| node.bytes().end >= bytes.end).unwrap_or(self.root())
    }
}

impl<'a> Node<'a> {
    /// The grammar's id for the kind of node.
    pub fn kind(self) -> u16 {
        self.data().kind
    }

    /// The grammar's id for the field of its parent that the node is in.
    pub fn field(self) -> Option<u16> {
        self.data().field
    }

    /// Keywords and punctuation are not named.
    pub fn is_named(self) -> bool {
        self.data().is_named
    }

    pub fn bytes(self) -> Range<usize> {
        self.data().bytes.clone()
    }

    pub fn text(self, source: &str) -> &str {
        source.get(self.bytes()).unwrap_or_default()
    }

    pub fn first_line(self) -> u32 {
        self.data().first_line
    }

    pub fn last_line(self) -> u32 {
        self.data().last_line
    }

    pub fn children(self) -> Children<'a> {
        Children { tree: self.tree, indices: self.index + 1..self.data().descendants_end }
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.tree.node(self.data().parent as usize))
    }

    pub fn last_child(self) -> Option<Self> {
        self.child_that_ends_at(self.data().descendants_end)
    }

    /// The node before this one that has the same parent.
    pub fn previous_sibling(self) -> Option<Self> {
        self.parent()?.child_that_ends_at(self.index)
    }

    /// The child whose last descendant comes just before this index.
    fn child_that_ends_at(self, index: usize) -> Option<Self> {
        let upwards = std::iter::successors(Some(self.tree.node(index - 1)), |node| node.parent());
        upwards.take_while(|node| node.index > self.index).last()
    }

    /// The node and all nodes inside it, in the order in which they start.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.data().descendants_end).map(move |index| self.tree.node(index))
    }

    fn data(self) -> &'a NodeData {
        &self.tree.nodes[self.index]
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let child = Node { tree: self.tree, index: self.indices.next()? };
        self.indices.start = child.data().descendants_end;
        Some(child)
    }
}
