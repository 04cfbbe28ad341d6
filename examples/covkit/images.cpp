// covkit images
#include <string>

#include <covkit/format/hip/image_reader.hpp>
#include <covkit/io/input_file.hpp>
#include <covkit/io/output_file.hpp>

#include "commands.hpp"
#include "console.hpp"

namespace cli {
namespace {

std::string image_row(std::string_view kind, std::string_view target, std::string_view size, std::string_view name) {
  const auto fill = [](std::string_view text, std::size_t width) {
    return std::string(width - std::min(width - 1, text.size()), ' ');
  };
  return covkit::detail::concat(kind, fill(kind, 13), target, fill(target, 24), fill(size, 10), size, "  ", name, '\n');
}

std::string image_row(const covkit::hip::image_view& image) {
  constexpr std::string_view kinds[] = {"host", "code-object", "bitcode", "other"};
  return image_row(kinds[static_cast<int>(image.kind)],
                   image.target.empty() ? "-" : covkit::detail::printable(image.target),
                   std::to_string(image.bytes.size()), covkit::detail::printable(image.file_name));
}

}  // namespace

covkit::result<int> run_images(arguments given) {
  std::string folder;
  covkit::read_options options;
  const syntax command{
      "images BINARY [-o DIR]",
      "Lists the device code in a HIP program, library, object file or offload bundle.",
      "covkit images ./program -o images",
      {{"-o, --output", "DIR", "also extract it, under the names that llvm-objdump gives", set_text(folder)},
       limit_option(options.limits)}};
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (inputs->size() != 1) return misuse(command, "expected one binary");
  options.name = inputs->front() == "-" ? "stdin" : inputs->front();
  COVKIT_ASSIGN(const covkit::input_file file, covkit::input_file::open(inputs->front()));

  covkit::hip::image_reader images(file.bytes(), options);
  COVKIT_ASSIGN(const covkit::hip::image_view* image, images.next());
  if (image == nullptr) {
    return covkit::error{covkit::error_code::no_data,
                         "the binary embeds no device code; if it loads modules at run time, pass those",
                         {options.name}};
  }
  COVKIT_TRY(print(image_row("KIND", "TARGET", "BYTES", "NAME")));
  covkit::output_group extracted;
  const auto copy_image = [&](covkit::output_ref out) { return out.write(image->bytes); };
  while (image != nullptr) {
    if (!folder.empty()) COVKIT_TRY(extracted.add_below(folder, image->file_name, copy_image));
    COVKIT_TRY(print(image_row(*image)));
    COVKIT_ASSIGN(image, images.next());
  }
  COVKIT_TRY(extracted.commit());
  return done;
}

}  // namespace cli
