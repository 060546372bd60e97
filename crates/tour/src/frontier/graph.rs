use knights_board::{Board, Shape, Square, Symmetry};

/// A square's place in reading order. Extra vertices come after the board's.
pub(crate) type Vertex = usize;

/// The graph of a piece's moves on a shape, and any extra vertices.
#[derive(Clone, Debug)]
pub(crate) struct SweepGraph {
    board: Board,
    vertices: Vec<Vertex>,
    neighbours: Vec<Vec<Vertex>>,
    /// Present once the graph is [folded](Self::fold).
    parity: Option<Vertex>,
}

impl SweepGraph {
    pub fn new(shape: &Shape) -> Self {
        let board = shape.board();
        let mut neighbours = vec![Vec::new(); board.area()];
        for square in shape.squares() {
            neighbours[board.index(square)]
                .extend(shape.neighbours(square).map(|other| board.index(other)));
        }
        let vertices = shape.squares().map(|square| board.index(square)).collect();
        Self {
            board,
            vertices,
            neighbours,
            parity: None,
        }
    }

    /// Lets each square stand for its image under a half turn, which must keep the graph and fix no
    /// square or move. An edge to a square that is no longer a vertex is then *crossed*.
    ///
    /// It adds and returns a vertex with no edges. A sweep of groups gives that one degree 2 if it
    /// has taken an odd number of crossed edges, and otherwise 0.
    pub fn fold(&mut self) -> Vertex {
        self.vertices.truncate(self.vertices.len() / 2);
        let parity = self.add_vertex([]);
        *self.parity.insert(parity)
    }

    /// The vertex that [folding](Self::fold) added.
    pub fn parity(&self) -> Option<Vertex> {
        self.parity
    }

    /// The vertex that stands for a neighbour. Only folding makes them differ.
    pub fn representative(&self, neighbour: Vertex) -> Vertex {
        match self.parity {
            Some(_) => neighbour.min(self.image(Symmetry::HalfTurn, neighbour)),
            None => neighbour,
        }
    }

    /// Drops the edges that fail `keep`, which must not depend on the order of their ends.
    pub fn retain_edges(&mut self, keep: impl Fn(Vertex, Vertex) -> bool) {
        for (vertex, neighbours) in self.neighbours.iter_mut().enumerate() {
            neighbours.retain(|&other| keep(vertex, other));
        }
    }

    /// Adds a vertex. One with just two neighbours acts as an edge that every cycle must take.
    pub fn add_vertex(&mut self, neighbours: impl IntoIterator<Item = Vertex>) -> Vertex {
        let vertex = self.neighbours.len();
        let neighbours: Vec<_> = neighbours.into_iter().collect();
        for &other in &neighbours {
            self.neighbours[other].push(vertex);
        }
        self.neighbours.push(neighbours);
        self.vertices.push(vertex);
        vertex
    }

    /// The squares in reading order, then the extra vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The length of a table indexed by vertex.
    pub fn table_len(&self) -> usize {
        self.neighbours.len()
    }

    pub fn neighbours(&self, vertex: Vertex) -> &[Vertex] {
        &self.neighbours[vertex]
    }

    /// Where a symmetry of the board takes a vertex. The extra ones stay.
    pub fn image(&self, symmetry: Symmetry, vertex: Vertex) -> Vertex {
        let image = |square| self.board.index(symmetry.apply(self.board, square));
        self.square(vertex).map_or(vertex, image)
    }

    /// The vertex's square, unless it is an extra one.
    pub fn square(&self, vertex: Vertex) -> Option<Square> {
        (vertex < self.board.area()).then(|| self.board.square(vertex))
    }
}
