package io.castlift.catalog.merge;

import java.util.Set;

/**
 * A value that an edit replaced while tags duplicated it. The merge base cannot replace this record: a value from an export, a
 * spreadsheet or the API has no merge base, and a feed may change a field and leave the old value in a tag.
 *
 * @param field the field's key in the API
 * @param tagNames the names of the tags that duplicated {@code value}
 */
public record ReplacedValue(String field, String value, Set<String> tagNames) {}
