#include "base/graph.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace ludex {

std::vector<std::uint32_t> strong_components(std::size_t vertices, const std::vector<Dependency>& edges) {
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, std::uint32_t, std::uint32_t>;
  const Graph graph(boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
                    static_cast<std::uint32_t>(vertices));
  std::vector<std::uint32_t> components(vertices);
  // Tarjan's algorithm finishes a component only after all that it can reach.
  boost::strong_components(
      graph, boost::make_iterator_property_map(components.begin(), boost::get(boost::vertex_index, graph)));
  return components;
}

}  // namespace ludex
