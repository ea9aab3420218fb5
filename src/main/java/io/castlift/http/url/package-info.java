/** The URL type, its validation, and the detection of secrets in a URL. */
@NullMarked
package io.castlift.http.url;

import org.jspecify.annotations.NullMarked;
