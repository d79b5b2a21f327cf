/* embed_c SHADER: compiles a shader of up to a megabyte through the C API. */
#include <irpass/irpass.h>

#include <stdio.h>

static irpass_error compile(irpass_compiler* compiler, irpass_options* options, irpass_bytes input) {
  irpass_bytes output;
  irpass_error error = irpass_options_set(options, "to", "dxbc");
  if (!error) error = irpass_options_set(options, "pipeline", "force-precise,optimize");
  if (!error) error = irpass_options_set(options, "reflect", "true");
  if (!error) error = irpass_compile(compiler, input, options, &output);
  if (error) return error;

  printf("%lu bytes of DXBC\n", (unsigned long)output.size);
  const irpass_reflection* reflection = irpass_reflect(compiler);
  for (size_t at = 0; at < reflection->resource_count; ++at) {
    const irpass_resource* resource = &reflection->resources[at];
    if (resource->register_count == 0) continue;
    printf("%s is in %s%u\n", resource->name, resource->registers->register_class, resource->registers->index);
  }
  return NULL;
}

int main(int argc, char** argv) {
  static char bytes[1 << 20];
  FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) {
    fputs("usage: embed_c SHADER\n", stderr);
    return 1;
  }
  const irpass_bytes input = {bytes, fread(bytes, 1, sizeof bytes, file)};
  fclose(file);

  irpass_compiler* compiler = irpass_compiler_create();
  irpass_options* options = irpass_options_create();
  const irpass_error error = compile(compiler, options, input);
  if (error) fprintf(stderr, "%s\n", error);
  const int status = error ? 1 : 0;
  irpass_options_destroy(options);
  irpass_compiler_destroy(compiler);
  return status;
}
