// Merges on many machines: each rank reads its share of the inputs, and the partial results reduce
// in a tree. The output is byte for byte that of one process.
//
//   mpiexec -n 64 mpi_merge total.covkit shard*.info
//   mpiexec -n 64 mpi_merge total.profdata run*.profraw
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include <mpi.h>

#include <covkit/format/llvm/indexed_reader.hpp>
#include <covkit/format/llvm/indexed_writer.hpp>
#include <covkit/format/snapshot/writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/load.hpp>
#include <covkit/load/profile.hpp>
#include <covkit/profile/merger.hpp>
#include <covkit/save/outputs.hpp>

namespace {

using names = std::vector<std::string>;

void print_warning(const covkit::warning& note) { std::fprintf(stderr, "warning: %s\n", to_string(note).c_str()); }

/// Any failure ends every rank, so that no partial sum is taken for the whole.
template <class T>
T or_abort(covkit::result<T> outcome) {
  if (!outcome) {
    std::fprintf(stderr, "error: %s\n", to_string(outcome.error()).c_str());
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  if constexpr (!std::is_void_v<T>) return std::move(*outcome);
}

// A partial result travels as the file that it would be: a snapshot, or an indexed profile.
std::string sum_of_coverage(const names& files, const std::vector<std::string>& partials) {
  std::vector<covkit::input> inputs;
  inputs.reserve(files.size() + partials.size());
  for (const std::string& name : files) inputs.push_back({name});
  for (const std::string& bytes : partials) inputs.push_back({.name = "a partial result", .bytes = bytes});
  covkit::snapshot::write_options keeping;
  const auto on_warning = [&](const covkit::warning& note) {
    print_warning(note);
    keeping.warnings.push_back(note);
  };
  const covkit::coverage sum = or_abort(covkit::load(inputs, {.allow_empty = true, .on_warning = on_warning}));
  std::string bytes;
  or_abort(covkit::snapshot::write(sum, bytes, keeping));
  return bytes;
}

std::string sum_of_profiles(const names& files, const std::vector<std::string>& partials) {
  covkit::profile_merger sum({.on_warning = print_warning});
  if (!files.empty()) {
    or_abort(sum.add(or_abort(covkit::load_profile({files.begin(), files.end()}, {.on_warning = print_warning}))));
  }
  for (const std::string& bytes : partials) or_abort(sum.add(covkit::llvm::indexed_reader(bytes)));
  or_abort(sum.finish());
  std::string bytes;
  or_abort(covkit::llvm::write_indexed(sum.take(), bytes));
  return bytes;
}

// The name picks the format, as it does for the command.
void write_total(const std::string& total, const std::string& output) {
  if (output.ends_with(".profdata")) {
    return or_abort(covkit::write_file(output, [&](covkit::output_ref out) { return out.write(total); }));
  }
  covkit::findings found;
  const auto keep_warning = [&](const covkit::warning& note) { found.warnings.push_back(note); };
  found.data = or_abort(covkit::load({{.name = "the total", .bytes = total}}, {.on_warning = keep_warning}));
  or_abort(covkit::save(found, {output}, {.on_warning = print_warning}));
}

// MPI counts in int, so bytes go in blocks, and an empty block ends them.
void send_bytes(std::string_view bytes, int to) {
  for (std::size_t size = 1; size != 0; bytes.remove_prefix(size)) {
    size = std::min<std::size_t>(bytes.size(), 1U << 30);
    MPI_Send(bytes.data(), static_cast<int>(size), MPI_CHAR, to, 0, MPI_COMM_WORLD);
  }
}

std::string receive_bytes(int from) {
  std::string bytes;
  for (int size = 1; size != 0;) {
    MPI_Status status;
    MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_CHAR, &size);
    bytes.resize(bytes.size() + static_cast<std::size_t>(size));
    MPI_Recv(bytes.data() + bytes.size() - size, size, MPI_CHAR, from, 0, MPI_COMM_WORLD, &status);
  }
  return bytes;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  if (argc < 3) or_abort<void>(covkit::error{covkit::error_code::argument, "usage: mpi_merge OUTPUT INPUT..."});
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::string output = argv[1];
  const long long inputs = argc - 2;
  ranks = std::min(ranks, argc - 2);

  if (rank < ranks) {
    const auto sum_of = output.ends_with(".profdata") ? sum_of_profiles : sum_of_coverage;
    // Shares are runs of the list, and a rank's children follow it, so earlier inputs stay earlier.
    const names share(argv + 2 + inputs * rank / ranks, argv + 2 + inputs * (rank + 1) / ranks);
    std::string total = sum_of(share, {});
    int gap = 1;
    for (; gap < ranks && rank % (2 * gap) == 0; gap *= 2) {
      if (rank + gap < ranks) total = sum_of({}, {total, receive_bytes(rank + gap)});
    }
    if (rank != 0) send_bytes(total, rank - gap);
    if (rank == 0) write_total(total, output);
  }
  MPI_Finalize();
}
