package io.castlift.web.api;

import io.castlift.error.ProblemCode;
import io.castlift.source.ErrorCode;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Adds to the OpenAPI document what cannot be derived from the controllers: the bearer token scheme and problem
 * responses.
 */
@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration {

    private static final String PROBLEM_SCHEMA_NAME = "Problem";

    @Bean
    OpenApiCustomizer createOpenApiCustomizer() {
        return api -> {
            api.info(new Info()
                            .title("Castlift")
                            .version("0.1")
                            .description("Moves a podcast's back catalogue onto a new platform."))
                    .addSecurityItem(new SecurityRequirement().addList("token"))
                    .schemaRequirement(
                            "token",
                            new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"))
                    .schema(PROBLEM_SCHEMA_NAME, createProblemSchema());
            var response = new ApiResponse()
                    .description(
                            "A problem document. With status 422, `code` is the `error_code` that an import would fail with.")
                    .content(new Content()
                            .addMediaType(
                                    "application/problem+json",
                                    new MediaType().schema(new Schema<>().$ref(PROBLEM_SCHEMA_NAME))));
            api.getPaths()
                    .values()
                    .forEach(path -> path.readOperations().forEach(operation -> {
                        operation.getResponses().addApiResponse("default", response);
                        Optional.ofNullable(operation.getRequestBody())
                                .ifPresent(body -> describeUpload(body.getContent()));
                        operation.setTags(operation.getTags().stream()
                                .map(tag -> tag.replace("-controller", ""))
                                .toList());
                    }));
        };
    }

    /**
     * Adds the JSON body's properties to the multipart schema. Multipart is listed second, because client generators
     * use only the first media type.
     */
    private static void describeUpload(Content content) {
        MediaType jsonMediaType = content.get("application/json");
        MediaType multipartMediaType = jsonMediaType == null ? null : content.remove("multipart/form-data");
        if (jsonMediaType != null && multipartMediaType != null) {
            content.put(
                    "multipart/form-data",
                    multipartMediaType.schema(new Schema<>()
                            .addAllOfItem(multipartMediaType.getSchema())
                            .addAllOfItem(jsonMediaType.getSchema())));
        }
    }

    private static Schema<?> createProblemSchema() {
        var codeSchema = new StringSchema()
                ._enum(Stream.concat(Stream.of(ProblemCode.values()), Stream.of(ErrorCode.values()))
                        .map(code -> code.name().toLowerCase(Locale.ROOT))
                        .distinct()
                        .toList());
        return new ObjectSchema()
                .addProperty("status", new IntegerSchema())
                .addProperty("title", new StringSchema())
                .addProperty("detail", new StringSchema())
                .addProperty("instance", new StringSchema())
                .addProperty("code", codeSchema);
    }
}
