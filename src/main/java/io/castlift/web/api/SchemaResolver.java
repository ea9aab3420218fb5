package io.castlift.web.api;

import io.castlift.paging.CursorPage;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.jackson.TypeNameResolver;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.PropertyNamingStrategy;
import tools.jackson.databind.type.TypeFactory;

/**
 * Generates the OpenAPI schemas: with snake_case keys, a null type for each nullable record component, and a property
 * for each {@link EpisodeField}.
 */
@Component
class SchemaResolver extends ModelResolver {
    private static final PropertyNamingStrategy NAMING_STRATEGY = PropertyNamingStrategies.SNAKE_CASE;

    private final TypeFactory typeFactory = TypeFactory.createDefaultInstance();

    /** Swagger builds its models with its own mapper, which does not share the service's Jackson configuration. */
    SchemaResolver() {
        super(Json31.mapper().rebuild().propertyNamingStrategy(NAMING_STRATEGY).build(), new TypeNameResolver() {
            // Generated clients use names such as PageBatch. @Schema would give all pages one name.
            @Override
            protected String getNameOfClass(Class<?> type) {
                return type == CursorPage.class ? "Page" : super.getNameOfClass(type);
            }
        });
        setOpenapi31(true);
    }

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> converterChain) {
        // For unwrapped fields, the default resolver resolves the plain type again and copies its properties.
        if (type.getType() == null
                || type.getJsonUnwrappedHandler() != null
                || !typeFactory.constructType(type.getType()).hasRawClass(EpisodeFields.class)) {
            Schema<?> schema = super.resolve(type, context, converterChain);
            if (schema != null && type.getType() != null) {
                allowNulls(typeFactory.constructType(type.getType()).getRawClass(), schema, context);
            }
            return schema;
        }
        var schema = new ObjectSchema();
        for (EpisodeField field : EpisodeField.ALL) {
            Class<?> valueClass = field.getType().getValueClass();
            var valueType =
                    field.getType().isList() ? typeFactory.constructCollectionType(List.class, valueClass) : valueClass;
            Schema<?> property = context.resolve(new AnnotatedType(valueType)
                    .schemaProperty(true)
                    .propertyName(field.code())
                    .resolveAsRef(true));
            schema.addProperty(field.code(), field.getType().isList() ? property : toNullableSchema(property));
        }
        return schema;
    }

    /** Marks nullable components, because Swagger ignores JSpecify's type-use {@code @Nullable}. */
    private static void allowNulls(Class<?> type, Schema<?> resolvedSchema, ModelConverterContext context) {
        Schema<?> model = resolvedSchema.get$ref() == null
                ? resolvedSchema
                : context.getDefinedModels().get(StringUtils.substringAfterLast(resolvedSchema.get$ref(), '/'));
        if (!type.isRecord() || model == null || model.getProperties() == null) {
            return;
        }
        for (Method accessor : type.getDeclaredMethods()) {
            if (accessor.getParameterCount() == 0
                    && accessor.getAnnotatedReturnType().isAnnotationPresent(Nullable.class)) {
                model.getProperties()
                        .computeIfPresent(
                                NAMING_STRATEGY.nameForGetterMethod(null, null, accessor.getName()),
                                (key, property) -> toNullableSchema(property));
            }
        }
    }

    private static <T> Schema<?> toNullableSchema(Schema<T> schema) {
        if (schema.get$ref() != null) {
            return new Schema<>().addOneOfItem(schema).addOneOfItem(new Schema<>().types(Set.of("null")));
        }
        if (schema.getTypes() != null && schema.addType("null") && schema.getEnum() != null) {
            schema.addEnumItemObject(null);
        }
        return schema;
    }
}
