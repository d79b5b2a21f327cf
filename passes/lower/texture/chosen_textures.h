// The parameter by which a pass is told which textures it is for.
#pragma once

#include <irpass/passes/image_access.h>
#include <irpass/passes/pass.h>

#include <functional>

namespace irpass {

Status CheckTextureList(std::string_view text);

inline constexpr Parameter kTexturesParameter{
    .key = "textures",
    .type = ParameterType::kText,
    .description = "`all`, or the SET:BINDING of images or samplers, joined by `+`.",
    .default_value = "all",
    .check = CheckTextureList};

// Has `change` edit each image access or `image_lod` that `applies` to, and that uses one of the chosen textures.
PassResult ChangeChosenAccesses(PassContext& context,
                                bool (*applies)(const ImageAccess& access, const PassContext& context),
                                const std::function<Status(Builder& b, ImageAccess& access)>& change);

}  // namespace irpass
