/* Objects with mangled names, and with names that would do harm as markup. */
.macro object name, size
.section .bss.names, "aw", %nobits
.global "\name"
.type "\name", %object
.size "\name", \size
"\name": .space \size
.endm

object _ZN5audio5Mixer6buffer17h0123456789abcdefE, 904
object _RNvNtCs1234_4game5world5TILES, 912
object _ZN3dsp4RingIiLi4EE7storageE, 920
object "</script><img src=x onerror=document.title=1><!--", 928
/* Two names for one thing, as newlib-nano has. */
.irp name, iprintf, printf
.global \name
.type \name, %object
.size \name, 944
\name:
.endr
.space 944

object "a|b`c`[link](x)@name", 936
