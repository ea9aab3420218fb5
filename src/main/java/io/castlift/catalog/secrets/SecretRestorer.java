package io.castlift.catalog.secrets;

import io.castlift.error.FieldKey;
import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.http.url.UrlSecrets;
import io.castlift.source.Tag;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.POJONode;

/**
 * Restores the stored secrets in an edit that was made on redacted output. A {@code ***} is identified by the text before
 * it, so a secret is never moved into a URL at another host or path.
 */
public final class SecretRestorer {
    private static final String MASK = UrlSecrets.MASK;
    private static final String FEED_URL_KEY = "source_feed_url";
    private static final String TOKEN_DELIMITERS = " \t\r\n\"'<>";
    private static final int MAX_CONTEXT_LENGTH = 256;

    private final UrlSecrets secrets;
    private final JsonNode stored;

    /** @param stored the unredacted show or episode, with notes in the form in which the client read them */
    public SecretRestorer(Redactor redactor, JsonNode stored) {
        this.secrets = redactor.secrets();
        this.stored = stored;
    }

    /** Returns whether {@code changes} contains a {@code ***}. Other edits need no restorer. */
    public static boolean containsMask(Map<String, ?> changes) {
        return changes.values().stream().anyMatch(value -> String.valueOf(value).contains(MASK));
    }

    /** @throws RequestException if a {@code ***} stands for a secret that cannot be identified */
    @SuppressWarnings("unchecked") // restoreValue returns a string, list, map or tag for the same.
    public <T> Map<String, T> restoreChanges(Map<String, T> changes) {
        Map<String, T> restored = new LinkedHashMap<>(changes);
        restored.replaceAll(
                (key, value) -> needsRestoring(key, value) ? (T) new FieldRestorer(key).restoreValue(value) : value);
        return restored;
    }

    private boolean needsRestoring(String key, Object value) {
        return !secrets.isEmpty()
                && stored.has(key)
                && !key.equals("conflicts")
                && String.valueOf(value).contains(MASK);
    }

    /** Returns the part of the URL or word that ends at {@code end}. At the start of a word, it is the previous word. */
    private static String getContext(CharSequence text, int end) {
        int limit = Math.max(0, end - MAX_CONTEXT_LENGTH);
        int last = end;
        while (last > limit && TOKEN_DELIMITERS.indexOf(text.charAt(last - 1)) >= 0) {
            last--;
        }
        int start = last;
        while (start > limit && TOKEN_DELIMITERS.indexOf(text.charAt(start - 1)) < 0) {
            start--;
        }
        return text.subSequence(start, last) + (last < end ? " " : "");
    }

    private static boolean isInUrl(String context) {
        return !context.endsWith(" ") && (context.contains("//") || context.contains("?"));
    }

    private final class FieldRestorer {
        private final String key;

        /** The value of each {@code ***}, in order of occurrence. A literal one in the stored text maps to itself. */
        private final Map<String, Deque<String>> valuesByContext = new HashMap<>();

        private int unrestoredOutsideUrlCount;

        FieldRestorer(String key) {
            this.key = key;
            collectValues(stored.path(key), true);
            collectValues(stored, false);
        }

        Object restoreValue(Object value) {
            return switch (value) {
                case String text -> restoreText(text);
                case Tag tag -> tag.mapStrings((_, _, text) -> restoreText(text));
                case List<?> list -> list.stream().map(this::restoreElement).toList();
                case Map<?, ?> map -> {
                    Map<Object, @Nullable Object> restored = new LinkedHashMap<>();
                    map.forEach((name, element) -> restored.put(name, restoreElement(element)));
                    yield restored;
                }
                default -> value;
            };
        }

        private @Nullable Object restoreElement(@Nullable Object element) {
            return element == null ? null : restoreValue(element);
        }

        String restoreText(String text) {
            var restored = new StringBuilder();
            boolean hasUnknownMask = false;
            int index = 0;
            for (int mask = text.indexOf(MASK); mask >= 0; mask = text.indexOf(MASK, index)) {
                String context = getContext(restored.append(text, index, mask), restored.length());
                Deque<String> values = valuesByContext.get(context);
                if (values != null) {
                    String value = values.size() > 1 ? values.removeFirst() : values.getFirst();
                    unrestoredOutsideUrlCount -= isInUrl(context) || value.equals(MASK) ? 0 : 1;
                    restored.append(value);
                    index = mask + MASK.length();
                } else if (text.startsWith("*", mask + MASK.length())) {
                    restored.append('*');
                    index = mask + 1;
                } else {
                    // FeedUrlValidator restores the feed URL's remaining masks, by its origin.
                    if (isInUrl(context)
                            && StringUtils.containsAny(StringUtils.right(context, 1), "=/?&")
                            && !key.equals(FEED_URL_KEY)) {
                        throw createUnidentifiedSecretException();
                    }
                    hasUnknownMask = true;
                    restored.append(MASK);
                    index = mask + MASK.length();
                }
            }
            if (hasUnknownMask && unrestoredOutsideUrlCount > 0) {
                throw createUnidentifiedSecretException();
            }
            return restored.append(text, index, text.length()).toString();
        }

        private void collectValues(JsonNode node, boolean editedField) {
            node.forEach(child -> collectValues(child, editedField));
            if (node instanceof POJONode pojo && pojo.getPojo() instanceof Tag tag) {
                var _ = tag.mapStrings((_, _, text) -> collectValues(text, editedField));
            } else if (node.isString()) {
                collectValues(node.asString(), editedField);
            }
        }

        /** Returns {@code text}. */
        private String collectValues(String text, boolean editedField) {
            for (var found = secrets.findNext(text, 0); found != null; found = secrets.findNext(text, found.end())) {
                String context = getContext(text, found.start());
                unrestoredOutsideUrlCount += editedField && !isInUrl(context) ? 1 : 0;
                if (editedField || isInUrl(context)) {
                    addValue(context, text.substring(found.start(), found.end()));
                }
            }
            if (editedField) {
                for (int mask = text.indexOf(MASK); mask >= 0; mask = text.indexOf(MASK, mask + MASK.length())) {
                    addValue(getContext(text, mask), MASK);
                }
            }
            return text;
        }

        private void addValue(String context, String value) {
            valuesByContext.computeIfAbsent(context, _ -> new ArrayDeque<>()).add(value);
        }

        private RequestException createUnidentifiedSecretException() {
            return ProblemCode.INVALID_REQUEST.toException("catalog.unidentified_secret", new FieldKey(key));
        }
    }
}
