// The everyday words that Microsoft's <windows.h> takes for macros. MinGW's leaves out some.
#pragma once

#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#ifndef _WIN32
#define near
#define far
#define pascal __stdcall
#define cdecl
#define IN
#define OUT
#define OPTIONAL
#define CONST const
#define VOID void
#define ERROR 0
#define DELETE (0x00010000L)
#define IGNORE 0
#define INFINITE 0xFFFFFFFF
#define ABSOLUTE 1
#define RELATIVE 2
#define TRANSPARENT 1
#define OPAQUE 2
#define interface struct
#define hyper __int64
#define Yield()
#define RGB(r, g, b) ((r) | (g) << 8 | (b) << 16)
// These only rename, so the harm would be a link error. Here they stop the compiler instead.
#define CreateWindow !
#define DrawText !
#define GetMessage !
#define GetObject !
#define LoadImage !
#define PlaySound !
#define SendMessage !
#endif
#define small char
