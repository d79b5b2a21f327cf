/* The C interface, for C#, Rust and other hosts. docs/embedding.md has an example.
 *
 * A compiler is for one thread at a time. Options and shaders, once made, may be used by any number at once. What a
 * compiler hands out lasts until the next call that is given that compiler. Text is UTF-8, and ends in a zero. */
#ifndef IRPASS_IRPASS_H
#define IRPASS_IRPASS_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct irpass_compiler irpass_compiler;
typedef struct irpass_options irpass_options;
typedef struct irpass_shader irpass_shader;

typedef struct irpass_bytes {
  const void* data;
  size_t size;
} irpass_bytes;

/* Functions that can fail return NULL, or else what went wrong. */
typedef const char* irpass_error;

const char* irpass_version(void);
/* It changes whenever any output can. */
uint64_t irpass_code_version(void);

/* ---- Options. By default: SPIR-V out, no passes, no reflection. */

irpass_options* irpass_options_create(void);
void irpass_options_destroy(irpass_options* options);
/* Names and values are those of the command line's long flags: ("to", "dxbc"), ("pipeline", "force-precise"),
 * ("optimize", "true"), and also ("reflect", "true"). An error lasts until the next call, and changes nothing. */
irpass_error irpass_options_set(irpass_options* options, const char* name, const char* value);
/* A hash that is the same on every run and platform. */
void irpass_cache_key(irpass_bytes input, const irpass_options* options, uint32_t key[4]);

/* ---- Compiling. Options may be NULL. */

irpass_compiler* irpass_compiler_create(void);
void irpass_compiler_destroy(irpass_compiler* compiler);
irpass_error irpass_compile(irpass_compiler* compiler, irpass_bytes input, const irpass_options* options,
                            irpass_bytes* output);
/* Reads and runs the passes once, for many calls of irpass_compile_shader. */
irpass_error irpass_translate(irpass_compiler* compiler, irpass_bytes input, const irpass_options* options,
                              irpass_shader** shader);
irpass_error irpass_compile_shader(irpass_compiler* compiler, const irpass_shader* shader,
                                   const irpass_options* options, irpass_bytes* output);
void irpass_shader_destroy(irpass_shader* shader);

/* ---- Reflection. The fields are those of <irpass/reflection.h>. Stages and built-ins have SPIR-V's numbers. */

#define IRPASS_NONE 0xFFFFFFFFU

enum { IRPASS_ACCESS_READ = 1, IRPASS_ACCESS_WRITE = 2, IRPASS_ACCESS_ATOMIC = 4, IRPASS_ACCESS_QUERY = 8 };

typedef struct irpass_varying {
  const char* name;
  const char* type;  /* as text IR spells it */
  uint32_t builtin;  /* or IRPASS_NONE */
  uint32_t location; /* or IRPASS_NONE */
  uint32_t component;
  uint32_t blend_source;
  uint32_t is_per_patch;
  uint32_t used_lanes;
} irpass_varying;

typedef struct irpass_entry_point {
  const char* name;
  const irpass_varying* inputs;
  size_t input_count;
  const irpass_varying* outputs;
  size_t output_count;
  uint64_t input_mask;
  uint64_t output_mask;
  uint32_t stage;
  uint32_t discards;
  uint32_t writes_depth;
  uint32_t workgroup_size[3]; /* zeros if it has none */
} irpass_entry_point;

typedef struct irpass_field {
  const char* name;
  const char* type;
  uint32_t offset;
} irpass_field;

typedef struct irpass_register {
  const char* register_class; /* "b", "t", "s" or "u" */
  uint32_t index;
  uint32_t space;
} irpass_register;

typedef struct irpass_resource {
  const char* name;
  const char* kind; /* such as "uniform_buffer" */
  const irpass_field* fields;
  size_t field_count;
  const irpass_register* registers;
  size_t register_count;
  uint32_t set;
  uint32_t binding;
  uint32_t count;
  uint32_t access; /* zero if it is unused */
} irpass_resource;

typedef struct irpass_specialization {
  const char* name;
  const char* type;
  uint64_t default_bits;
  uint32_t id;
} irpass_specialization;

typedef struct irpass_reflection {
  const irpass_entry_point* entry_points;
  size_t entry_point_count;
  const irpass_resource* resources;
  size_t resource_count;
  const irpass_specialization* specializations;
  size_t specialization_count;
  const char* const* features;
  size_t feature_count;
  const char* const* notices; /* what DXBC output assumed or left out */
  size_t notice_count;
} irpass_reflection;

/* Of the latest compile. NULL unless that succeeded, with "reflect". This call keeps its output alive. */
const irpass_reflection* irpass_reflect(irpass_compiler* compiler);

/* ---- Editing a DXBC or DXIL container. */

enum {
  IRPASS_PATCH_STRIP = 1,
  IRPASS_PATCH_DECLARE_MIN_PRECISION = 2,
  IRPASS_PATCH_DECLARE_MIN_PRECISION_IF_LINKED = 4,
  IRPASS_PATCH_FIX_CHECKSUM = 8
};

typedef struct irpass_part {
  const char* tag;   /* four characters */
  irpass_bytes data; /* with a NULL pointer, the part is removed */
} irpass_part;

irpass_error irpass_patch(irpass_compiler* compiler, irpass_bytes container, uint32_t flags, const irpass_part* parts,
                          size_t part_count, irpass_bytes* output);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
