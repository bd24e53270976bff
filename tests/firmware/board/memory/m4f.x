/* mps2-an386, with its large PSRAM as RAM */
MEMORY {
  FLASH : ORIGIN = 0, LENGTH = 4M
  RAM : ORIGIN = 0x21000000, LENGTH = 16M
}
