#include "core/sass/opcodes.hpp"

#include <algorithm>
#include <array>

#include "core/support/text.hpp"

namespace lanescope {
namespace {

struct Family {
  std::string_view opcodes;
  std::string_view meaning;
};

constexpr auto families = std::to_array<Family>({
    {"BRA BRX BRXU JMP JMX JMXU", "A branch. If the threads disagree, the warp diverges and runs each path in turn."},
    {"CALL RET", "A call of a function that is not inlined, or its return."},
    {"EXIT KILL", "Ends the threads. Their slots stay empty while the rest of the warp runs on."},
    {"BSSY", "Notes which threads are to rejoin, and where, after the branches that follow."},
    {"BSYNC", "Waits for the threads that BSSY has noted. Each group that arrives runs it once."},
    {"BREAK", "Takes threads out of those that a BSYNC waits for."},
    {"WARPSYNC YIELD ENDCOLLECTIVE", "Lets a warp's groups wait for each other, or take turns."},
    {"BAR SYNCS UCGABAR_ARV UCGABAR_WAIT B2R R2B ARRIVES WARPGROUP WARPGROUPSET UTCBAR ACQBULK ACQSHMINIT PREEXIT",
     "A barrier for a block or a cluster, such as __syncthreads()."},
    {"MEMBAR FENCE ERRBAR CCTL DEPBAR LDGDEPBAR CGAERRBAR CCTLL CCTLT UCCTL UTMACCTL UTMACMDFLUSH",
     "Orders memory accesses, or waits for earlier ones."},
    {"LDG STG LDGMC", "A load or store in global memory. It is cheapest if a warp's addresses lie side by side."},
    {"LDS STS LDSM STSM STAS UMEMSETS", "A load or store in shared memory. Different words in one bank take turns."},
    {"LDL STL", "A load or store in local memory: spilled registers, or an array with a variable index."},
    {"LD ST", "A load or store whose kind of memory is known only from its address."},
    {"LDC LDCU ULDC", "A load from constant memory, which holds the kernel's parameters too."},
    {"LDGSTS UBLKCP UTMALDG UTMASTG UBLKPF UBLKRED UTMAPF UTMAREDG",
     "An asynchronous copy between global and shared memory."},
    {"ATOM ATOMG ATOMS RED REDG REDAS SUATOM SURED UTCATOMSWS", "An atomic operation on memory."},
    {"TEX TLD TLD4 TXD SULD SUST TMML TXQ SUQUERY FOOTPRINT", "An access to a texture or a surface."},
    {"ISETP FSETP DSETP HSETP2 UISETP FCHK UFSETP",
     "A comparison. It sets a predicate for branches and predicated instructions."},
    {"PLOP3 UPLOP3 P2R R2P PSETP UPSETP UP2UR UR2UP", "Combines or moves predicates."},
    {"SEL FSEL USEL UFSEL", "Picks one of two values by a predicate, with no branch."},
    {"FADD FMUL FFMA FMNMX FSET FADD32I FMUL32I FFMA32I FADD2 FMUL2 FFMA2 FMNMX3 FHADD FHFMA FSWZADD",
     "Single-precision arithmetic."},
    {"DADD DMUL DFMA", "Double-precision arithmetic."},
    {"HADD2 HMUL2 HFMA2 HMNMX2 HADD2_32I HMUL2_32I HFMA2_32I HSET2 VHMNMX",
     "Half-precision arithmetic on pairs. The compiler also loads constants with it."},
    {"MUFU", "A special function, such as a reciprocal, root, exponential or sine."},
    {"HMMA IMMA DMMA HGMMA IGMMA QGMMA BMMA BGMMA OMMA QMMA MOVM UTCHMMA UTCIMMA UTCOMMA UTCQMMA",
     "A matrix product on the tensor cores, by a whole warp or group of warps."},
    {"IADD IADD3 VIADD IMAD IMUL IABS IMNMX VIMNMX VIADDMNMX LEA IDP IADD32I IMUL32I IDP4A ISCADD ISCADD32I VIMNMX3 "
     "VABSDIFF VABSDIFF4",
     "Integer arithmetic, often on addresses."},
    {"LOP3 SHF PRMT POPC FLO BREV BMSK SGXT LOP LOP32I SHL SHR", "An operation on bits."},
    {"I2F I2FP F2I F2F F2FP I2I FRND F2IP I2IP", "A conversion between kinds of numbers."},
    {"MOV BMOV R2UR MOV32I MOV64IUR", "Copies a value."},
    {"S2R S2UR CS2R CS2UR", "Reads a special register, such as threadIdx or the clock."},
    {"SHFL VOTE VOTEU MATCH REDUX ELECT CREDUX", "An exchange between the threads of a warp."},
    {"UMOV UIADD3 UIMAD ULEA ULOP3 USHF UPRMT UPOPC UFLO UBMSK UBREV UCLEA USGXT USHL USHR ULOP ULOP32I UIABS UIMNMX "
     "UVIADD UVIMNMX UFADD UFMUL UFFMA UFHADD UFHFMA UFMNMX UFSET UFRND UF2F UF2FP UF2I UF2IP UI2F UI2FP UI2I UI2IP",
     "Arithmetic that is done once for the whole warp."},
    {"LEPC ULEPC RPCMOV", "Takes the address of code, as for the return from a call."},
    {"QADD4 QMUL4 QFMA4", "Arithmetic on four 8-bit floating-point numbers at once."},
    {"LDT LDTM STT STTM UTCCP UTCSHIFT",
     "A load, store or copy in tensor memory, where the tensor cores keep their sums."},
    {"QSPC", "Tells whether an address is in global, shared or local memory."},
    {"BPT RTT PMTRIG", "A trap, the return from one, or a signal for a profiler."},
    {"USETMAXREG USETSHMSZ", "Changes how many registers the warp has, or how much shared memory its block has."},
    {"SETCTAID GETLMEMBASE SETLMEMBASE UGETNEXTWORKID UVIRTCOUNT",
     "Reads or sets the state of a block, such as its index or its local memory."},
    {"NOP NANOSLEEP", "Does nothing, or waits."},
});

}  // namespace

std::string_view describe_opcode(std::string_view opcode) {
  const auto* const family = std::ranges::find_if(
      families, [&](const Family& each) { return std::ranges::contains(split(each.opcodes, ' '), opcode); });
  return family == families.end() ? "" : family->meaning;
}

}  // namespace lanescope
