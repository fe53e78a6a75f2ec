/* The release that these headers belong to, for C and C++. The build reads it from here. */
#ifndef VITRINE_VERSION_H
#define VITRINE_VERSION_H

/* NOLINTBEGIN: #if needs macros. */
#define VITRINE_VERSION_MAJOR 1
#define VITRINE_VERSION_MINOR 0
#define VITRINE_VERSION_PATCH 0

/* For #if: 10203 in release 1.2.3. */
#define VITRINE_VERSION \
  (VITRINE_VERSION_MAJOR * 10000 + VITRINE_VERSION_MINOR * 100 + VITRINE_VERSION_PATCH)

#define VITRINE_DETAIL_QUOTE(major, minor, patch) #major "." #minor "." #patch
#define VITRINE_DETAIL_EXPAND(major, minor, patch) VITRINE_DETAIL_QUOTE(major, minor, patch)
/* "1.2.3" */
#define VITRINE_VERSION_STRING \
  VITRINE_DETAIL_EXPAND(VITRINE_VERSION_MAJOR, VITRINE_VERSION_MINOR, VITRINE_VERSION_PATCH)
/* NOLINTEND */

#endif
