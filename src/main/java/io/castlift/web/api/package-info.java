/** What all API endpoints share: problem documents, request limits and the OpenAPI document. */
@NullMarked
package io.castlift.web.api;

import org.jspecify.annotations.NullMarked;
